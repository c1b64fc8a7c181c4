package io.flotilla.node.groups.consumer;

import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.ConsumerMember;
import io.flotilla.node.groups.Holding;
import io.flotilla.node.groups.PartitionId;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves one member a step towards its target. It first gives up what it is to lose, and stays in
 * its epoch until it has. Then it enters the group's epoch, and gets each new partition as soon as
 * nobody holds that.
 */
final class Reconciliation {
  private Reconciliation() {}

  static Holding next(
      ConsumerMember member,
      ConsumerHeartbeat heartbeat,
      int groupEpoch,
      Predicate<PartitionId> isFree) {
    Holding holding = member.holding();
    if (isDone(member, groupEpoch) || mayOwnAny(heartbeat, holding.revoking())) {
      return holding;
    }
    Map<PartitionId, Integer> since = new HashMap<>(holding.since());
    since.keySet().removeIf(it -> holding.revoking().contains(it) && !member.target().contains(it));
    Set<PartitionId> surplus = new HashSet<>(since.keySet());
    surplus.removeAll(member.target());
    if (mayOwnAny(heartbeat, surplus)) {
      return new Holding(holding.epoch(), holding.previousEpoch(), since, surplus);
    }
    since.keySet().removeAll(surplus);
    member.target().stream().filter(isFree).forEach(it -> since.put(it, groupEpoch));
    int previousEpoch = holding.epoch() == groupEpoch ? holding.previousEpoch() : heartbeat.epoch();
    return new Holding(groupEpoch, previousEpoch, since, Set.of());
  }

  /** In the group's epoch a member holds nothing outside its target, so the sizes tell. */
  static boolean isDone(ConsumerMember member, int groupEpoch) {
    Holding holding = member.holding();
    return holding.epoch() == groupEpoch && holding.partitions().size() == member.target().size();
  }

  /** What a static member leaves for its successor. It reads nothing, so it revokes nothing. */
  static Holding steppedOut(Holding holding) {
    Map<PartitionId, Integer> since = new HashMap<>(holding.since());
    since.keySet().removeAll(holding.revoking());
    return new Holding(ConsumerHeartbeat.STEP_OUT, ConsumerHeartbeat.STEP_OUT, since, Set.of());
  }

  private static boolean mayOwnAny(ConsumerHeartbeat heartbeat, Set<PartitionId> partitions) {
    Set<PartitionId> owned = heartbeat.owned();
    return !partitions.isEmpty() && (owned == null || !Collections.disjoint(owned, partitions));
  }
}
