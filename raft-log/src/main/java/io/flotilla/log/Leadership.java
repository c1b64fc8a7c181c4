package io.flotilla.log;

import java.util.List;

/**
 * Who serves a log, as far as this node knows.
 *
 * @param epoch the highest Raft term in which a leader is known to have served, or -1
 * @param leader the node that serves now, or {@link #NO_LEADER}
 * @param inSync the leader and each follower that is reachable and caught up; empty with no leader
 */
public record Leadership(int epoch, int leader, List<Integer> inSync) {
  public static final int NO_LEADER = -1;
  public static final Leadership UNKNOWN = vacant(-1);

  public Leadership {
    inSync = List.copyOf(inSync);
  }

  /** The leader of this epoch is gone, and no later one is known. */
  public static Leadership vacant(int epoch) {
    return new Leadership(epoch, NO_LEADER, List.of());
  }

  public boolean hasLeader() {
    return leader != NO_LEADER;
  }
}
