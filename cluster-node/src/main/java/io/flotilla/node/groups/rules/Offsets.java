package io.flotilla.node.groups.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.flotilla.node.coordinator.Step;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.Commit;
import io.flotilla.node.groups.CommittedOffset;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.state.GroupEvent;
import io.flotilla.node.groups.state.GroupLimits;
import io.flotilla.node.groups.state.GroupStore;
import io.flotilla.node.groups.state.Header;
import io.flotilla.node.groups.state.LiveGroup;
import io.flotilla.node.groups.state.Roster;
import io.flotilla.node.groups.state.StoredGroup;
import io.flotilla.node.groups.state.StoredOffset;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who may commit, read and delete a group's offsets, and when they expire (KIP-211, KIP-496). */
public final class Offsets {
  private final GroupStore store;
  private final Map<String, LiveGroup> live;
  private final GroupLimits limits;

  Offsets(GroupStore store, Map<String, LiveGroup> live, GroupLimits limits) {
    this.store = store;
    this.live = live;
    this.limits = limits;
  }

  /** Only its members commit for a group that has any. Returns the partitions that are refused. */
  public Map<PartitionId, GroupException> commit(
      String groupId, Commit commit, Step<GroupEvent> step) {
    GroupLimits.checkGroupId(groupId);
    LiveGroup group = live.get(groupId);
    if (group != null) {
      group.checkCommit(commit.claim(), commit.offsets().keySet(), step);
    } else if (commit.claim().generation() >= 0) {
      throw Roster.unknownMember(store.existing(groupId).id());
    }
    Map<PartitionId, GroupException> refusals = new HashMap<>();
    commit
        .offsets()
        .forEach(
            (partition, offset) -> {
              StoredOffset stored =
                  new StoredOffset(offset, step.epochMillis(), commit.retentionMillis());
              try {
                store(groupId, partition, stored, step);
              } catch (GroupException refusal) {
                refusals.put(partition, refusal);
              }
            });
    return refusals;
  }

  /** The offsets of the given partitions, or with null of all. A deleted topic has none. */
  public Map<PartitionId, CommittedOffset> fetch(
      String groupId, Claim claim, @Nullable Set<PartitionId> partitions, MetadataImage image) {
    LiveGroup group = live.get(groupId);
    if (group != null) {
      group.checkFetch(claim);
    }
    Map<PartitionId, StoredOffset> stored = store.group(groupId).offsets();
    Map<PartitionId, CommittedOffset> found = new HashMap<>();
    for (PartitionId partition : requireNonNullElse(partitions, stored.keySet())) {
      StoredOffset offset = stored.get(partition);
      if (offset != null && partition.findIn(image) != null) {
        found.put(partition, offset.committed());
      }
    }
    return found;
  }

  /** Returns the partitions that are refused, because the group may be reading them. */
  public Map<PartitionId, GroupException> delete(
      String groupId, Set<PartitionId> partitions, Step<GroupEvent> step) {
    StoredGroup group = store.existing(groupId);
    Predicate<PartitionId> inUse =
        inUse(group, step.image())
            .orElseThrow(
                () ->
                    new GroupException(
                        Reason.NOT_EMPTY,
                        "Group " + groupId + " has members that are not consumers."));
    GroupException refusal =
        new GroupException(Reason.SUBSCRIBED_TO_TOPIC, "The group subscribes to this topic.");
    remove(group, it -> partitions.contains(it) && !inUse.test(it), step);
    if (!group.exists()) {
      // A group of offsets alone outlasts them, until it expires or is deleted.
      step.emit(
          new GroupEvent.HeaderSet(groupId, Header.BLANK.in(GroupState.EMPTY, step.epochMillis())));
    }
    return partitions.stream().filter(inUse).collect(toMap(it -> it, it -> refusal));
  }

  /**
   * Removes the offsets that have expired or lost their topic, and then the groups with nothing.
   */
  void expire(Step<GroupEvent> step) {
    for (StoredGroup group : store.all()) {
      Predicate<PartitionId> inUse = inUse(group, step.image()).orElse(any -> true);
      remove(
          group,
          it ->
              it.findIn(step.image()) == null
                  || (!inUse.test(it) && isOld(group, it, step.epochMillis())),
          step);
      if (group.exists() && group.offsets().isEmpty() && group.members().isEmpty()) {
        step.emit(new GroupEvent.HeaderSet(group.id(), null));
      }
    }
  }

  void remove(StoredGroup group, Predicate<PartitionId> which, Step<GroupEvent> step) {
    for (PartitionId partition : group.offsets().keySet().stream().filter(which).toList()) {
      step.emit(new GroupEvent.OffsetSet(group.id(), partition, null));
    }
  }

  private void store(
      String groupId, PartitionId partition, StoredOffset offset, Step<GroupEvent> step) {
    if (partition.findIn(step.image()) == null) {
      throw new GroupException(Reason.UNKNOWN_PARTITION, "There is no such topic or partition.");
    }
    if (offset.committed().metadata().length() > limits.maxOffsetMetadataChars()) {
      throw new GroupException(
          Reason.METADATA_TOO_LARGE,
          "An offset's metadata has at most " + limits.maxOffsetMetadataChars() + " characters.");
    }
    GroupEvent.OffsetSet event = new GroupEvent.OffsetSet(groupId, partition, offset);
    if (!store.hasRoomFor(event)) {
      throw new GroupException(Reason.OFFSETS_FULL, GroupStore.FULL);
    }
    step.emit(event);
  }

  /** Whether the group may be reading a partition. Empty if there is no telling. */
  private Optional<Predicate<PartitionId>> inUse(StoredGroup stored, MetadataImage image) {
    LiveGroup group = live.get(stored.id());
    if (group == null) {
      return Optional.of(none -> false);
    }
    return group
        .subscriptions(image)
        .map(
            subscribed ->
                partition -> {
                  Topic topic = image.topic(partition.topicId());
                  return topic != null && subscribed.test(topic.name());
                });
  }

  /** An empty group keeps even its oldest offsets for a whole period after its last member. */
  private boolean isOld(StoredGroup group, PartitionId partition, long nowMillis) {
    StoredOffset offset = requireNonNull(group.offsets().get(partition));
    if (offset.retentionMillis() >= 0) {
      return nowMillis - offset.commitMillis() >= offset.retentionMillis();
    }
    long emptySinceMillis = group.members().isEmpty() ? group.header().sinceMillis() : 0;
    return nowMillis - Math.max(offset.commitMillis(), emptySinceMillis)
        >= limits.offsetRetentionMillis();
  }
}
