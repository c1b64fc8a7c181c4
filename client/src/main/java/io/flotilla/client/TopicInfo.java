package io.flotilla.client;

import java.util.List;
import java.util.OptionalInt;

/**
 * A topic, as one node saw it.
 *
 * @param id a topic that is deleted and created again gets another one
 * @param internal whether it is one of the cluster's own, which clients may only read
 * @param minInSync how many replicas must be in sync for a write with {@link Acks#ALL}
 */
public record TopicInfo(
    String name, String id, boolean internal, int minInSync, List<PartitionInfo> partitions) {
  /**
   * One partition, with the ids of its nodes.
   *
   * @param leader empty while there is none
   * @param replicas the preferred leader first
   */
  public record PartitionInfo(
      TopicPartition id,
      OptionalInt leader,
      int leaderEpoch,
      List<Integer> replicas,
      List<Integer> inSync) {}

  /** All of its partitions, as {@link Consumer#assign} takes them. */
  public List<TopicPartition> partitionIds() {
    return partitions.stream().map(PartitionInfo::id).toList();
  }
}
