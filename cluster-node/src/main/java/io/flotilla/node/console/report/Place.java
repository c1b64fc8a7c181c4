package io.flotilla.node.console.report;

import io.flotilla.log.Leadership;
import io.flotilla.node.metadata.Partition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a partition is just now, by the ids of nodes.
 *
 * @param replicas the preferred leader first
 */
record Place(int index, @Nullable Integer leader, List<Integer> replicas, List<Integer> inSync) {
  static Place of(Partition partition, Leadership leadership) {
    List<Integer> replicas = partition.replicaNodes();
    return new Place(
        partition.index(),
        leadership.hasLeader() ? leadership.leader() : null,
        replicas,
        replicas.stream().filter(leadership.inSync()::contains).toList());
  }
}
