package io.flotilla.client;

/** What a producer waits for, and so what a {@link Receipt} promises. */
public enum Acks {
  /** Nothing: a record counts as sent once it is handed to the connection, and is never retried. */
  NONE,
  /** The record is in the leader's log. A change of leader may lose it, and reuse its offset. */
  LEADER,
  /** The record is synced to disk on a majority, and on {@code min.insync.replicas} replicas. */
  ALL
}
