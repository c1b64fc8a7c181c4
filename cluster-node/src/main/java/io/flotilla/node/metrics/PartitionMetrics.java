package io.flotilla.node.metrics;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.ReplicaStatus;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.ClusterHealth.Trouble;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metrics.Sheet.Family;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Map;

/**
 * The partitions that this node leads, and the cluster as it sees it. One instance serves one
 * scrape.
 */
final class PartitionMetrics {
  private final Cluster cluster;
  private final Map<LogId, ReplicaStatus> replicas;
  private final Family<Number> startOffsets;
  private final Family<Number> endOffsets;
  private final Family<Number> inSync;
  private final Family<Number> followerLag;
  private int led;
  private int leaderless;
  private int underReplicated;
  private int belowMinimum;

  private PartitionMetrics(Sheet sheet, Cluster cluster, Map<LogId, ReplicaStatus> replicas) {
    this.cluster = cluster;
    this.replicas = replicas;
    startOffsets =
        sheet.gauge(
            "partition_start_offset", "The first offset that can be read. From the leader.");
    endOffsets =
        sheet.gauge(
            "partition_end_offset", "The offset after the last committed record. From the leader.");
    inSync = sheet.gauge("partition_in_sync_replicas", "The size of the ISR. From the leader.");
    followerLag =
        sheet.gauge(
            "replica_lag_entries",
            "Raft entries that a reachable follower has yet to sync. From the leader.");
  }

  static void write(Sheet sheet, Cluster cluster, Map<LogId, ReplicaStatus> replicas) {
    PartitionMetrics metrics = new PartitionMetrics(sheet, cluster, replicas);
    MetadataImage image = cluster.image();
    image.topics().forEach(topic -> topic.partitions().forEach(it -> metrics.add(topic, it)));
    sheet.gauge("leaders", "Partitions that this node leads.", metrics.led);
    sheet.gauge(
        "under_replicated_partitions",
        "Partitions that this node leads, with a replica out of sync.",
        metrics.underReplicated);
    sheet.gauge(
        "under_min_in_sync_partitions",
        "Partitions that this node leads, with too few replicas in sync for acks=all.",
        metrics.belowMinimum);
    sheet.gauge(
        "leaderless_partitions",
        "Partitions of the whole cluster for which this node knows no leader.",
        metrics.leaderless);
    sheet.gauge("cluster_nodes", "Nodes of the cluster, up or down.", image.nodes().size());
    sheet.gauge(
        "reachable_nodes",
        "Nodes that this one reaches, itself included.",
        cluster.liveNodes().size());
  }

  static Labels labelsOf(Topic topic, Partition partition) {
    return Labels.of("partition", Integer.toString(partition.index()), "topic", topic.name());
  }

  private void add(Topic topic, Partition partition) {
    Leadership leadership = cluster.leadership(partition);
    ReplicatedLog log = cluster.localLog(partition);
    leaderless += leadership.hasLeader() ? 0 : 1;
    if (leadership.leader() != cluster.nodeId() || log == null) {
      return;
    }
    int minInSync = cluster.settings(topic).minInSync();
    led++;
    underReplicated += Trouble.OUT_OF_SYNC.afflicts(partition, leadership, minInSync) ? 1 : 0;
    belowMinimum += Trouble.BELOW_MINIMUM.afflicts(partition, leadership, minInSync) ? 1 : 0;
    Labels labels = labelsOf(topic, partition);
    startOffsets.add(labels, log.startOffset());
    endOffsets.add(labels, log.committedOffset());
    inSync.add(labels, leadership.inSync().size());
    ReplicaStatus status = replicas.get(partition.logId());
    if (status != null) {
      status
          .followerLag()
          .forEach(
              (node, entries) -> followerLag.add(labels.add("replica", node.toString()), entries));
    }
  }
}
