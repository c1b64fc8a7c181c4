package io.flotilla.log;

import java.util.Map;

/**
 * How one of a host's replicas stands.
 *
 * @param needsRepair whether it is damaged, or was lost and is being refilled
 * @param followerLag on a leader, how many entries each reachable follower has yet to sync, by node
 */
public record ReplicaStatus(boolean needsRepair, Map<Integer, Long> followerLag) {
  public ReplicaStatus {
    followerLag = Map.copyOf(followerLag);
  }
}
