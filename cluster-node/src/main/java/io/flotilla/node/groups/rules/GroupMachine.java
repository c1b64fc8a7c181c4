package io.flotilla.node.groups.rules;

import io.flotilla.node.coordinator.Reply;
import io.flotilla.node.coordinator.StateMachine;
import io.flotilla.node.coordinator.Step;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.GroupSummary;
import io.flotilla.node.groups.GroupType;
import io.flotilla.node.groups.Guidance;
import io.flotilla.node.groups.JoinRequest;
import io.flotilla.node.groups.JoinResult;
import io.flotilla.node.groups.SyncRequest;
import io.flotilla.node.groups.SyncResult;
import io.flotilla.node.groups.classic.ClassicGroup;
import io.flotilla.node.groups.classic.Invitations;
import io.flotilla.node.groups.consumer.ConsumerGroup;
import io.flotilla.node.groups.state.GroupEvent;
import io.flotilla.node.groups.state.GroupLimits;
import io.flotilla.node.groups.state.GroupStore;
import io.flotilla.node.groups.state.LiveGroup;
import io.flotilla.node.groups.state.Roster;
import io.flotilla.node.groups.state.StoredGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * The groups of one partition of the offsets topic. A group's members all speak one protocol, and
 * an empty group takes either. A method refuses by throwing a {@link GroupException}.
 */
public final class GroupMachine implements StateMachine<GroupEvent> {
  private final GroupLimits limits;
  private final Supplier<UUID> randomIds;
  private final Invitations invitations;
  private final GroupStore store;
  private final Map<String, LiveGroup> live = new HashMap<>();
  private final Offsets offsets;
  private final Reports reports;
  private long nextExpiryUptimeMillis;

  public GroupMachine(GroupLimits limits, Supplier<UUID> randomIds) {
    this.limits = limits;
    this.randomIds = randomIds;
    invitations = new Invitations(randomIds);
    store = new GroupStore(limits.maxBytes());
    offsets = new Offsets(store, live, limits);
    reports = new Reports(store, live);
  }

  public Offsets offsets() {
    return offsets;
  }

  public Reports reports() {
    return reports;
  }

  public void join(
      String groupId, JoinRequest request, Reply<JoinResult> reply, Step<GroupEvent> step) {
    if (live.get(groupId) instanceof ConsumerGroup) {
      throw new GroupException(Reason.INCONSISTENT_PROTOCOL, otherProtocol(groupId, "consumer"));
    }
    ClassicGroup group = classic(groupId);
    group.join(request, reply, step);
    keepIfInhabited(groupId, group);
  }

  public void sync(
      String groupId, SyncRequest request, Reply<SyncResult> reply, Step<GroupEvent> step) {
    classic(groupId).sync(request, reply, step);
  }

  public boolean heartbeat(String groupId, Claim claim, Step<GroupEvent> step) {
    return classic(groupId).heartbeat(claim, step);
  }

  public Map<Claim, GroupException> leave(
      String groupId, List<Claim> leavers, Step<GroupEvent> step) {
    LiveGroup group =
        live.get(groupId) instanceof ConsumerGroup consumers ? consumers : classic(groupId);
    Map<Claim, GroupException> refusals = group.leave(leavers, step);
    keepIfInhabited(groupId, group);
    return refusals;
  }

  public Guidance consumerHeartbeat(
      String groupId, ConsumerHeartbeat heartbeat, Step<GroupEvent> step) {
    checkId(groupId);
    if (live.get(groupId) instanceof ClassicGroup) {
      throw new GroupException(Reason.UNKNOWN_GROUP, otherProtocol(groupId, "classic"));
    }
    if (heartbeat.epoch() != ConsumerHeartbeat.JOIN
        && store.existing(groupId).header().type() != GroupType.CONSUMER) {
      throw new GroupException(Reason.UNKNOWN_GROUP, "Group " + groupId + " is a classic group.");
    }
    ConsumerGroup group =
        live.get(groupId) instanceof ConsumerGroup existing
            ? existing
            : new ConsumerGroup(store, groupId, limits, randomIds);
    Guidance guidance = group.heartbeat(heartbeat, step);
    keepIfInhabited(groupId, group);
    return guidance;
  }

  public GroupSummary delete(String groupId, Step<GroupEvent> step) {
    StoredGroup group = store.existing(groupId);
    if (live.containsKey(groupId)) {
      throw new GroupException(Reason.NOT_EMPTY, "Group " + groupId + " still has members.");
    }
    GroupSummary summary = reports.summaryOf(group);
    offsets.remove(group, partition -> true, step);
    step.emit(new GroupEvent.HeaderSet(groupId, null));
    return summary;
  }

  @Override
  public void apply(GroupEvent event) {
    store.apply(event);
  }

  @Override
  public void resume(Step<GroupEvent> step) {
    for (StoredGroup stored : store.all()) {
      if (!stored.members().isEmpty()) {
        LiveGroup group =
            stored.header().type() == GroupType.CLASSIC
                ? new ClassicGroup(store, stored.id(), limits, invitations)
                : new ConsumerGroup(store, stored.id(), limits, randomIds);
        group.resume(step);
        live.put(stored.id(), group);
      }
    }
    nextExpiryUptimeMillis = step.uptimeMillis() + limits.retentionCheckMillis();
  }

  @Override
  public void tick(Step<GroupEvent> step) {
    live.values().forEach(group -> group.tick(step));
    if (!step.events().isEmpty()) {
      live.keySet().removeIf(this::isEmpty);
    }
    if (step.uptimeMillis() >= nextExpiryUptimeMillis) {
      nextExpiryUptimeMillis = step.uptimeMillis() + limits.retentionCheckMillis();
      offsets.expire(step);
    }
  }

  private ClassicGroup classic(String groupId) {
    checkId(groupId);
    LiveGroup group = live.get(groupId);
    if (group instanceof ConsumerGroup) {
      throw Roster.unknownMember(groupId);
    }
    return group == null
        ? new ClassicGroup(store, groupId, limits, invitations)
        : (ClassicGroup) group;
  }

  private void keepIfInhabited(String groupId, LiveGroup group) {
    if (isEmpty(groupId)) {
      live.remove(groupId);
    } else {
      live.put(groupId, group);
    }
  }

  private boolean isEmpty(String groupId) {
    return store.group(groupId).members().isEmpty();
  }

  /** As in Kafka, the empty id may have offsets, for old clients, but no members. */
  private static void checkId(String groupId) {
    if (groupId.isEmpty()) {
      throw new GroupException(Reason.INVALID_GROUP_ID, "A group id cannot be empty.");
    }
    GroupLimits.checkGroupId(groupId);
  }

  private static String otherProtocol(String groupId, String protocol) {
    return "The members of group %s use group.protocol=%s, and it can change only while it is empty."
        .formatted(groupId, protocol);
  }
}
