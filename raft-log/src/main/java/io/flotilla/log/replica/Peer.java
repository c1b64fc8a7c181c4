package io.flotilla.log.replica;

import io.flotilla.log.message.Message;
import io.flotilla.log.peer.Session;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Another node, for the length of one session, with a window that bounds the memory which
 * unanswered appends to it can take. A slow follower fills its window and holds nothing else.
 */
final class Peer {
  private static final long WINDOW_BYTES = 24 << 20;

  private final Session session;
  private final Agenda agenda;
  private final Set<Replica> waiting = new LinkedHashSet<>();
  private long unansweredBytes;
  private long lastAppendId;

  Peer(Session session, Agenda agenda) {
    this.session = session;
    this.agenda = agenda;
  }

  Session session() {
    return session;
  }

  int nodeId() {
    return session.nodeId();
  }

  long nextAppendId() {
    return lastAppendId + 1;
  }

  /** If there is no room, the replica gets a turn once there is. */
  boolean hasRoomFor(Replica replica) {
    if (unansweredBytes >= WINDOW_BYTES) {
      waiting.add(replica);
      return false;
    }
    return true;
  }

  void send(Message.Append append) {
    lastAppendId = append.id();
    reserve(append.payloadBytes());
    session.send(append);
  }

  void reserve(int bytes) {
    unansweredBytes += bytes;
  }

  /** Frees room in the window, for an append that is answered or a reservation that is over. */
  void release(int bytes) {
    unansweredBytes -= bytes;
    if (unansweredBytes < WINDOW_BYTES && !waiting.isEmpty()) {
      waiting.forEach(agenda::soon);
      waiting.clear();
    }
  }
}
