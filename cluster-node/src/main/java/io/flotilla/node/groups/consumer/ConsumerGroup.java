package io.flotilla.node.groups.consumer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.flotilla.node.coordinator.Step;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.ConsumerMember;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.GroupType;
import io.flotilla.node.groups.Guidance;
import io.flotilla.node.groups.Holding;
import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.state.GroupEvent;
import io.flotilla.node.groups.state.GroupLimits;
import io.flotilla.node.groups.state.GroupStore;
import io.flotilla.node.groups.state.Header;
import io.flotilla.node.groups.state.LiveGroup;
import io.flotilla.node.groups.state.Roster;
import io.flotilla.node.metadata.MetadataImage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A group of the consumer protocol. Its epoch rises with each change of members, subscriptions or
 * targets, and the targets are worked out in the same step.
 */
public final class ConsumerGroup implements LiveGroup {

  private final Pace pace;
  private final Supplier<UUID> randomIds;
  private final Roster<ConsumerMember> roster;
  private final Targets targets = new Targets();
  private final Set<PartitionId> held = new HashSet<>();

  /** In uptime, by member id: when it must have given up what it was told to. */
  private final Map<String, Long> revocationDeadlines = new HashMap<>();

  public ConsumerGroup(
      GroupStore store, String groupId, GroupLimits limits, Supplier<UUID> randomIds) {
    pace = new Pace(limits.consumerHeartbeatIntervalMillis());
    this.randomIds = randomIds;
    roster =
        new Roster<>(
            store,
            groupId,
            ConsumerMember.class,
            limits.maxConsumerMembers(),
            member -> limits.consumerSessionTimeoutMillis());
  }

  public Guidance heartbeat(ConsumerHeartbeat heartbeat, Step<GroupEvent> step) {
    Heartbeats.checkFields(heartbeat);
    if (heartbeat.epoch() == ConsumerHeartbeat.JOIN) {
      String memberId =
          heartbeat.memberId().isEmpty() ? randomIds.get().toString() : heartbeat.memberId();
      return guide(predecessorOf(heartbeat), memberId, heartbeat, step);
    }
    ConsumerMember member =
        roster.identify(heartbeat.memberId(), heartbeat.identity().instanceId());
    if (heartbeat.epoch() == ConsumerHeartbeat.LEAVE) {
      expel(List.of(member), step);
    } else if (heartbeat.epoch() == ConsumerHeartbeat.STEP_OUT) {
      hold(member, Reconciliation.steppedOut(member.holding()), step);
      roster.renewSession(member, step);
    } else {
      Heartbeats.checkEpoch(heartbeat, member.holding());
      return guide(member, member.id(), heartbeat, step);
    }
    return new Guidance(member.id(), heartbeat.epoch(), 0, null);
  }

  @Override
  public Map<Claim, GroupException> leave(List<Claim> leavers, Step<GroupEvent> step) {
    Map<Claim, GroupException> refusals = new HashMap<>();
    expel(roster.identifyAll(leavers, refusals), step);
    return refusals;
  }

  @Override
  public GroupState state() {
    int epoch = roster.header().generation();
    return roster.all().stream().allMatch(member -> Reconciliation.isDone(member, epoch))
        ? roster.header().state()
        : GroupState.RECONCILING;
  }

  @Override
  public void resume(Step<GroupEvent> step) {
    for (ConsumerMember member : roster.all()) {
      roster.renewSession(member, step);
      track(member, step);
    }
  }

  @Override
  public void tick(Step<GroupEvent> step) {
    List<ConsumerMember> silent = roster.silent(step);
    roster.logRemoval(silent, "its session ran out");
    expel(silent, step);
    List<ConsumerMember> late = roster.overdue(revocationDeadlines, step);
    roster.logRemoval(late, "it did not give up partitions in time");
    expel(late, step);
  }

  /** An earlier epoch will do for partitions that the member has held ever since (KIP-1251). */
  @Override
  public void checkCommit(Claim claim, Set<PartitionId> partitions, Step<GroupEvent> step) {
    Holding holding = roster.identify(claim.memberId(), null).holding();
    int epoch = claim.generation();
    if (epoch > holding.epoch()
        || (epoch < holding.epoch()
            && partitions.stream()
                .anyMatch(it -> holding.since().getOrDefault(it, Integer.MAX_VALUE) > epoch))) {
      throw staleEpoch(claim, holding);
    }
  }

  @Override
  public void checkFetch(Claim claim) {
    if (!claim.isOutsider()) {
      Holding holding = roster.identify(claim.memberId(), null).holding();
      if (claim.generation() != holding.epoch()) {
        throw staleEpoch(claim, holding);
      }
    }
  }

  @Override
  public Optional<Predicate<String>> subscriptions(MetadataImage image) {
    Set<String> names =
        roster.all().stream()
            .map(ConsumerMember::subscription)
            .distinct()
            .flatMap(it -> targets.topicsOf(it, image, true).keySet().stream())
            .map(topicId -> requireNonNull(image.topic(topicId)).name())
            .collect(toSet());
    return Optional.of(names::contains);
  }

  @Override
  public Map<PartitionId, Member> owners(MetadataImage image) {
    Map<PartitionId, Member> owners = new HashMap<>();
    for (ConsumerMember member : roster.all()) {
      member.holding().partitions().forEach(partition -> owners.put(partition, member));
    }
    return owners;
  }

  /** The member whose place a joiner takes: itself, or a static one that has stepped out. */
  private @Nullable ConsumerMember predecessorOf(ConsumerHeartbeat heartbeat) {
    ConsumerMember self = roster.find(heartbeat.memberId());
    ConsumerMember instance = roster.findInstance(heartbeat.identity().instanceId());
    if (instance == null || instance.id().equals(heartbeat.memberId())) {
      return self;
    }
    if (self != null || instance.holding().epoch() != ConsumerHeartbeat.STEP_OUT) {
      throw new GroupException(
          Reason.INSTANCE_IN_USE, "A member with this group.instance.id is still in the group.");
    }
    return instance;
  }

  private Guidance guide(
      @Nullable ConsumerMember old,
      String memberId,
      ConsumerHeartbeat heartbeat,
      Step<GroupEvent> step) {
    ConsumerMember member = Heartbeats.applyTo(old, memberId, heartbeat);
    if (!member.equals(old)) {
      boolean sameTopics = old != null && old.subscription().equals(member.subscription());
      roster.checkRoomFor(
          member,
          old,
          sameTopics ? 0 : targets.partitionsAddedBy(member.subscription(), step.image()));
      if (roster.size() == 0) {
        roster.put(roster.header().takenOver(GroupType.CONSUMER, Header.CONSUMER), step);
      }
      if (old != null && !old.id().equals(memberId)) {
        roster.remove(old, step);
      }
      roster.put(member, step);
    }
    roster.renewSession(member, step);
    boolean changed = old == null || !old.subscription().equals(member.subscription());
    if (changed
        || heartbeat.epoch() == ConsumerHeartbeat.JOIN
        || targets.areOlderThan(step.image())) {
      reassign(changed, step);
      member = requireNonNull(roster.find(memberId));
    }
    int groupEpoch = roster.header().generation();
    Holding next = Reconciliation.next(member, heartbeat, groupEpoch, it -> !held.contains(it));
    boolean moved = !next.equals(member.holding());
    if (moved) {
      hold(member, next, step);
    }
    boolean settled = Reconciliation.isDone(member.withHolding(next), groupEpoch);
    boolean tell =
        heartbeat.isFull() || (moved && !next.assigned().equals(member.holding().assigned()));
    return new Guidance(
        memberId,
        next.epoch(),
        pace.intervalMillis(settled, roster.size(), step.uptimeMillis()),
        tell ? next.assigned() : null);
  }

  private void reassign(boolean membersChanged, Step<GroupEvent> step) {
    List<ConsumerMember> members = roster.all();
    List<ConsumerMember> retargeted = targets.reassign(members, step.image());
    if (membersChanged || !retargeted.isEmpty()) {
      retargeted.forEach(member -> roster.put(member, step));
      GroupState state = members.isEmpty() ? GroupState.EMPTY : GroupState.STABLE;
      roster.put(
          roster.header().nextGeneration(state, Targets.assignorOf(members), step.epochMillis()),
          step);
      pace.noteChange(step.uptimeMillis());
    }
  }

  private void hold(ConsumerMember member, Holding next, Step<GroupEvent> step) {
    release(member);
    ConsumerMember changed = member.withHolding(next);
    roster.put(changed, step);
    track(changed, step);
  }

  private void track(ConsumerMember member, Step<GroupEvent> step) {
    held.addAll(member.holding().partitions());
    if (!member.holding().revoking().isEmpty()) {
      revocationDeadlines.put(member.id(), step.uptimeMillis() + member.rebalanceTimeoutMillis());
    }
  }

  private void release(ConsumerMember member) {
    member.holding().partitions().forEach(held::remove);
    revocationDeadlines.remove(member.id());
  }

  private void expel(List<ConsumerMember> members, Step<GroupEvent> step) {
    for (ConsumerMember member : members) {

      release(member);
      roster.remove(member, step);
    }
    if (!members.isEmpty()) {
      reassign(true, step);
    }
  }

  private static GroupException staleEpoch(Claim claim, Holding holding) {
    return new GroupException(
        Reason.STALE_EPOCH,
        "The member's epoch is " + holding.epoch() + ", not " + claim.generation() + ".");
  }
}
