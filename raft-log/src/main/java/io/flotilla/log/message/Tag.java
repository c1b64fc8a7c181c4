package io.flotilla.log.message;

/** The kinds of frame. Sent by position in this list, so only add to its end. */
enum Tag {
  HELLO,
  PING,
  PONG,
  APPEND,
  APPENDED,
  LATER_TERM,
  ANNOUNCE,
  TAKE_OVER,
  VOTE_REQUEST,
  VOTE_REPLY,
  CALL,
  ANSWER,
  WITHDRAW,
  SURVEY,
  STANDING,
  COPY_REQUEST,
  COPIES,
  OFFER,
  BASE_REQUEST,
  BASE_REPLY
}
