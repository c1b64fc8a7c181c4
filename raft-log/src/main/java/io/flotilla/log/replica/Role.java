package io.flotilla.log.replica;

/** What a replica is doing. */
sealed interface Role permits Role.Following, Role.Seeking, Role.Campaigning, Role.Closed, Leading {
  /** It trusts this leader for as long as the session lasts, or until the leader resigns. */
  record Following(Peer leader, long term) implements Role {}

  /** It knows no leader, and campaigns if none has turned up by a time. */
  record Seeking(long dueNanos, int lostElections) implements Role {}

  record Campaigning(int lostElections) implements Role {}

  record Closed() implements Role {}
}
