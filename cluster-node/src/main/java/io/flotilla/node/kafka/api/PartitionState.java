package io.flotilla.node.kafka.api;

import io.flotilla.log.Leadership;
import io.flotilla.node.metadata.Partition;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;

/** What a client is told about a partition. */
record PartitionState(
    Errors error,
    int leader,
    int epoch,
    List<Integer> replicas,
    List<Integer> inSync,
    List<Integer> offline) {

  static PartitionState of(
      Partition partition, Leadership leadership, Set<Integer> liveIds, Brokers brokers) {
    Errors error = Errors.NONE;
    if (!liveIds.contains(leadership.leader())) {
      error = Errors.LEADER_NOT_AVAILABLE;
    } else if (!brokers.hasListener(leadership.leader())) {
      error = Errors.LISTENER_NOT_FOUND;
    }
    List<Integer> replicas = partition.replicaNodes();
    return new PartitionState(
        error,
        error == Errors.NONE ? leadership.leader() : Leadership.NO_LEADER,
        leadership.epoch(),
        replicas,
        replicas.stream().filter(leadership.inSync()::contains).toList(),
        replicas.stream().filter(node -> !liveIds.contains(node)).toList());
  }
}
