package io.flotilla.chaos.cluster;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * What one node says of the cluster and of the run's topic.
 *
 * @param nodes the ids of the live nodes, in order
 * @param controller the node that leads the metadata
 * @param partitions by their index, for those that have a leader
 */
public record View(List<Integer> nodes, int controller, Map<Integer, Leader> partitions) {
  /** Who leads a partition in an epoch, and which replicas are in sync. */
  public record Leader(int node, int epoch, List<Integer> inSync) {}

  /** The ISR of a partition, which is empty while it has no leader. */
  public List<Integer> inSync(int partition) {
    Leader leader = partitions.get(partition);
    return leader == null ? List.of() : leader.inSync;
  }

  /** Whether some partition has a leader, and none has one of these nodes in its ISR. */
  public boolean hasDropped(List<Integer> ids) {
    return !partitions.isEmpty()
        && partitions.values().stream()
            .allMatch(leader -> Collections.disjoint(leader.inSync, ids));
  }
}
