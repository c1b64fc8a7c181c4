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
   * A replica with no known leader may have one that this node has yet to hear from, or none to
   * catch up with. The caller says which to assume.
   */
  long replicasBehind(boolean expectsLeaders) {
    awaited.removeIf(
        it ->
            cluster.leadership(it).inSync().contains(cluster.nodeId())
                || cluster.image().partition(it.logId()) == null);
    return awaited.stream()
        .filter(it -> expectsLeaders || cluster.leadership(it).hasLeader())
        .filter(it -> cluster.localLog(it) != null)
        .count();
  }
}
