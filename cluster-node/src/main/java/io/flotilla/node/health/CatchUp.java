package io.flotilla.node.health;

import io.flotilla.log.Leadership;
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

  int replicasBehind() {
    awaited.removeIf(partition -> !isBehind(partition));
    return awaited.size();
  }

  /** Without a leader there is nothing to catch up with, and that is the cluster's trouble. */
  private boolean isBehind(Partition partition) {
    Leadership leadership = cluster.leadership(partition);
    return leadership.hasLeader()
        && !leadership.inSync().contains(cluster.nodeId())
        && cluster.localLog(partition) != null;
  }
}
