package io.flotilla.node.metadata;

import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import java.util.List;

/**
 * Where one partition lives. Who leads it now is not metadata: the log host knows that.
 *
 * @param replicas the preferred leader first, and then those that take over from it, in turn
 */
public record Partition(int index, LogId logId, List<Member> replicas) {
  public Partition {
    replicas = List.copyOf(replicas);
  }

  /** The node ids of the replicas, in their order. */
  public List<Integer> replicaNodes() {
    return replicas.stream().map(Member::nodeId).toList();
  }

  public int preferredLeader() {
    return replicas.get(0).nodeId();
  }
}
