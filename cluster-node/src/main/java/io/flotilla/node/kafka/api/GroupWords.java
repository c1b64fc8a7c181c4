package io.flotilla.node.kafka.api;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.flotilla.node.groups.GroupDescription;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.GroupType;
import io.flotilla.node.groups.PartitionId;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.common.protocol.Errors;

/** Kafka's names for the states and types of groups. */
final class GroupWords {
  /** The state of a group that does not exist. */
  static final String DEAD = "Dead";

  private GroupWords() {}

  static String of(GroupState state) {
    return switch (state) {
      case EMPTY -> "Empty";
      case PREPARING_REBALANCE -> "PreparingRebalance";
      case COMPLETING_REBALANCE -> "CompletingRebalance";
      case RECONCILING -> "Reconciling";
      case STABLE -> "Stable";
    };
  }

  static String of(GroupType type) {
    return type.name().toLowerCase(Locale.ROOT);
  }

  /** Each API describes the groups of one protocol, and tools then try the other. */
  static GroupDescription requireType(GroupDescription group, GroupType type) {
    if (group.summary().type() != type) {
      throw new Refusal(
          Errors.GROUP_ID_NOT_FOUND,
          "Group " + group.summary().id() + " is not a " + of(type) + " group.");
    }
    return group;
  }

  /** The indexes of each topic, in order. */
  static Map<UUID, List<Integer>> byTopic(Collection<PartitionId> partitions) {
    return partitions.stream()
        .sorted()
        .collect(
            groupingBy(PartitionId::topicId, TreeMap::new, mapping(PartitionId::index, toList())));
  }
}
