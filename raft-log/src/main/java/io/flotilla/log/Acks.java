package io.flotilla.log;

/** When an append is answered. A producer that wants no answer asks for LEADER and ignores it. */
public enum Acks {
  /** Once the leader, recently heard by a majority, has written the batch to its journal. */
  LEADER,
  /** Once the batch is committed, and synced on a majority and on the required replicas. */
  ALL
}
