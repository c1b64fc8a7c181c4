package io.flotilla.node.kafka.api;

import io.flotilla.log.Leadership;
import io.flotilla.log.Member;
import io.flotilla.node.metadata.Partition;
import java.util.ArrayList;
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
    // No streams: one reply may describe thousands of partitions, on the thread of the logs.
    List<Integer> replicas = new ArrayList<>(partition.replicas().size());
    List<Integer> inSync = new ArrayList<>(partition.replicas().size());
    List<Integer> offline = new ArrayList<>(0);
    for (Member replica : partition.replicas()) {
      replicas.add(replica.nodeId());
      if (leadership.inSync().contains(replica.nodeId())) {
        inSync.add(replica.nodeId());
      }
      if (!liveIds.contains(replica.nodeId())) {
        offline.add(replica.nodeId());
      }
    }
    return new PartitionState(
        error,
        error == Errors.NONE ? leadership.leader() : Leadership.NO_LEADER,
        leadership.epoch(),
        replicas,
        inSync,
        offline);
  }
}
