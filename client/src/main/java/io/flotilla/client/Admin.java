package io.flotilla.client;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/**
 * Looks at and changes topics, settings and groups. Safe to use from any number of threads.
 *
 * <p>Each call blocks for at most the client's call timeout, within which it is retried where that
 * is safe. It fails with a {@link FlotillaException}.
 */
public interface Admin {
  /** The nodes. It answers while any one node does, without a majority too. */
  ClusterInfo cluster();

  /** Every topic, in the order of their names. It answers without a majority too. */
  List<TopicInfo> topics();

  TopicInfo topic(String name);

  /** Creates a topic, and waits for its partitions to have leaders. */
  TopicInfo createTopic(NewTopic topic);

  /** Grows a topic to this many partitions. Keys then map to other partitions than before. */
  TopicInfo addPartitions(String topic, int total);

  void deleteTopic(String name);

  /** The offset of a place in each of a topic's partitions, in their order. */
  SortedMap<TopicPartition, Long> offsets(String topic, Place place);

  /** Deletes the records before an offset, and returns the offset at which the partition starts. */
  long deleteRecords(TopicPartition partition, long beforeOffset);

  List<SettingInfo> topicSettings(String topic);

  List<SettingInfo> nodeSettings(int nodeId);

  /** Sets some settings of a topic, and takes others back to their defaults: all or none. */
  void alterSettings(String topic, Map<String, String> set, Set<String> remove);

  /** The groups of every node that can be reached, in the order of their ids. */
  List<GroupInfo> groups();

  GroupInfo.Details group(String id);

  /** Removes a group that has no members, with its offsets. */
  void deleteGroup(String id);

  /** A group's offsets; none if it does not exist. No commit that was answered is missing. */
  SortedMap<TopicPartition, Long> committedOffsets(String group);

  /** Sets offsets of a group that has no members, and creates the group if need be. */
  void resetOffsets(String group, Map<TopicPartition, Long> offsets);

  /** Forgets a group's offsets in topics that none of its members subscribes to. */
  void deleteOffsets(String group, Collection<TopicPartition> partitions);

  /** One row for each partition that a group owns or has an offset for; none if it is unknown. */
  List<PartitionLag> lag(String group);
}
