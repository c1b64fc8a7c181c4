package io.flotilla.node.metrics;

import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.Distribution;
import io.flotilla.log.HostStatistics;
import io.flotilla.log.LogId;
import io.flotilla.log.ReplicaStatus;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metrics.Sheet.Family;
import io.prometheus.metrics.model.snapshots.Labels;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** This node's replicas, and the disks that they are on. */
final class HostMetrics {
  private HostMetrics() {}

  static void writeReplicas(Sheet sheet, HostStatistics statistics) {
    sheet.counter(
        "elections_started",
        "Campaigns of this node's replicas, hand-overs and new partitions included.",
        statistics.electionsStarted());
    sheet.counter(
        "elections_won", "Campaigns that made this node a leader.", statistics.electionsWon());
    sheet.counter(
        "in_sync_shrinks",
        "Times that a follower left an ISR that this node led.",
        statistics.inSyncLeaves());
    sheet.counter(
        "repairs", "Repairs of this node's replicas that have finished.", statistics.repairs());
  }

  static void writeDamage(Sheet sheet, Collection<ReplicaStatus> replicas) {
    sheet.gauge(
        "damaged_replicas",
        "Replicas on this node that are damaged or lost, and await repair.",
        replicas.stream().filter(ReplicaStatus::needsRepair).count());
  }

  static void writeSyncs(Sheet sheet, Map<Path, HostStatistics.Syncs> syncs) {
    Family<Distribution> latency =
        sheet.histogram(
            "sync_latency_seconds",
            "How long each sync of the journal took.",
            Sheet.NANOS_PER_SECOND);
    Family<Distribution> entries =
        sheet.histogram("group_commit_entries", "Raft entries in each sync of the journal.", 1);
    Family<Distribution> bytes =
        sheet.histogram(
            "group_commit_bytes", "The size of the entries in each sync of the journal.", 1);
    syncs.forEach(
        (directory, it) -> {
          latency.add(labelsOf(directory), it.nanos());
          entries.add(labelsOf(directory), it.entries());
          bytes.add(labelsOf(directory), it.bytes());
        });
  }

  static void writeDisks(Sheet sheet, List<DirectoryStatus> directories, MetadataImage image) {
    Family<Number> online =
        sheet.gauge(
            "directory_online",
            "1 for a data directory that works, and 0 for one that has failed.");
    Family<Number> size =
        sheet.gauge("disk_size_bytes", "The size of a data directory's file system.");
    Family<Number> free =
        sheet.gauge(
            "disk_free_bytes", "What that file system still takes, disk.reserved.bytes included.");
    Map<LogId, Long> logBytes = new HashMap<>();
    for (DirectoryStatus directory : directories) {
      Labels labels = labelsOf(directory.path());
      online.add(labels, directory.failure() == null ? 1 : 0);
      if (directory.failure() == null) {
        size.add(labels, directory.totalBytes());
        free.add(labels, directory.usableBytes());
        logBytes.putAll(directory.logBytes());
      }
    }
    Family<Number> replicas =
        sheet.gauge("replica_size_bytes", "The committed batches of each replica on this node.");
    for (Topic topic : image.topics()) {
      for (Partition partition : topic.partitions()) {
        Long bytes = logBytes.get(partition.logId());
        if (bytes != null) {
          replicas.add(PartitionMetrics.labelsOf(topic, partition), bytes);
        }
      }
    }
  }

  private static Labels labelsOf(Path directory) {
    return Labels.of("directory", directory.toString());
  }
}
