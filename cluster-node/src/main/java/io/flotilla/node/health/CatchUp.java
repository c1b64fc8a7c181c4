package io.flotilla.node.health;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.metadata.Partition;
import java.util.ArrayList;
import java.util.List;

/**
 * The replicas that a node has to bring up to date after it was away. Each counts only until it is
 * first seen in sync, so a replica that lags under load later does not take the node out of
 * service.
 */
final class CatchUp {
  private final Cluster cluster;
  private final List<Partition> awaited = new ArrayList<>();

  CatchUp(Cluster cluster) {
    this.cluster = cluster;
    cluster.image().topics().stream()
        .flatMap(topic -> topic.partitions().stream())
        .filter(partition -> partition.replicaNodes().contains(cluster.nodeId()))
        .forEach(awaited::add);
  }

  /**
   * Without a leader there is nothing to catch up with, so such a replica counts once it has one.
   */
  long replicasBehind() {
    awaited.removeIf(
        it ->
            cluster.leadership(it).inSync().contains(cluster.nodeId())
                || cluster.image().partition(it.logId()) == null);
    return awaited.stream()
        .filter(it -> cluster.leadership(it).hasLeader() && cluster.localLog(it) != null)
        .count();
  }
}
