package io.flotilla.node.traffic;

import io.flotilla.log.Acks;

/** What a producer asked to wait for. */
public enum AckLevel {
  NONE,
  LEADER,
  ALL;

  /** A log answers every append, and a producer that wants no answer ignores it. */
  public Acks inLog() {
    return this == ALL ? Acks.ALL : Acks.LEADER;
  }
}
