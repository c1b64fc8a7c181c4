package io.flotilla.node.groups.consumer;

import io.flotilla.node.groups.PartitionId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Shares out partitions, each to one member that subscribes to its topic. Given its own result as
 * the previous targets, an assignor changes nothing, so running it again is no rebalance.
 */
interface Assignor {
  String DEFAULT = "uniform";
  Map<String, Assignor> BY_NAME =
      Map.of(DEFAULT, new UniformAssignor(), "range", new RangeAssignor());

  /**
   * A member as an assignor sees it.
   *
   * @param topics the partition count of each topic that it subscribes to
   */
  record Subscriber(Map<UUID, Integer> topics, Set<PartitionId> previous) {}

  /** The target of each subscriber, in their order. */
  List<Set<PartitionId>> assign(List<Subscriber> subscribers);
}
