package io.flotilla.node.partition;

import static io.flotilla.node.partition.PartitionException.Reason.NOT_LEADER;
import static io.flotilla.node.partition.PartitionException.Reason.STALE_LEADER_EPOCH;
import static io.flotilla.node.partition.PartitionException.Reason.UNKNOWN_LEADER_EPOCH;
import static io.flotilla.node.partition.PartitionException.Reason.UNKNOWN_PARTITION;

import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import org.jspecify.annotations.Nullable;

/** A partition that this node led, in the given epoch, when a request looked it up. */
public record LedPartition(Topic topic, ReplicatedLog log, int epoch) {
  /** For a caller that does not say which leader epoch it knows. */
  public static final int ANY_EPOCH = -1;

  /**
   * Looks up a partition, and fences a caller that knows another epoch than its leader (KIP-320).
   *
   * @throws PartitionException unless this node can serve the caller
   */
  public static LedPartition find(
      Cluster cluster, @Nullable Topic topic, int index, int knownEpoch) {
    Partition partition = topic == null ? null : topic.partition(index);
    if (topic == null || partition == null) {
      throw new PartitionException(UNKNOWN_PARTITION, "There is no such topic or partition.");
    }
    ReplicatedLog log = cluster.localLog(partition);
    int epoch = log == null ? -1 : log.servingEpoch();
    if (log == null || epoch < 0) {
      throw notLeader();
    }
    if (knownEpoch >= 0 && knownEpoch != epoch) {
      throw new PartitionException(
          knownEpoch < epoch ? STALE_LEADER_EPOCH : UNKNOWN_LEADER_EPOCH,
          "The leader epoch is " + epoch + ", not " + knownEpoch + ".");
    }
    return new LedPartition(topic, log, epoch);
  }

  /** Only its coordinator changes the records of an internal topic. */
  public static void refuseIfInternal(@Nullable Topic topic) {
    if (topic != null && topic.isInternal()) {
      throw new PartitionException(
          PartitionException.Reason.INTERNAL_TOPIC,
          "Topic " + topic.name() + " is internal, and clients may only read it.");
    }
  }

  public boolean isStillLed() {
    return log.servingEpoch() == epoch;
  }

  static PartitionException notLeader() {
    return new PartitionException(NOT_LEADER, "This node does not lead the partition.");
  }
}
