package io.flotilla.node.groups.state;

import io.flotilla.node.coordinator.Step;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.metadata.MetadataImage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A group that has members, as the rules that both protocols share see it. */
public interface LiveGroup {
  GroupState state();

  /** Starts the timers of a group that was loaded. */
  void resume(Step<GroupEvent> step);

  /** Removes the members that are overdue. */
  void tick(Step<GroupEvent> step);

  /** Removes members, which a tool may name by instance id. Returns the refusal for each other. */
  Map<Claim, GroupException> leave(List<Claim> leavers, Step<GroupEvent> step);

  /** Refuses a commit from anyone who may not own these partitions. */
  void checkCommit(Claim claim, Set<PartitionId> partitions, Step<GroupEvent> step);

  /** Refuses to give offsets to a member that is behind. */
  default void checkFetch(Claim claim) {}

  /** Whether a topic, by its name, may be in use. Empty if the members are not consumers. */
  Optional<Predicate<String>> subscriptions(MetadataImage image);

  Map<PartitionId, Member> owners(MetadataImage image);
}
