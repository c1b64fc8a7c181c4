package io.flotilla.node.groups.classic;

import static java.util.Objects.requireNonNullElse;

import io.flotilla.node.coordinator.Reply;
import io.flotilla.node.coordinator.Step;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.ClassicMember;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.GroupType;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.JoinRequest;
import io.flotilla.node.groups.JoinResult;
import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.SyncRequest;
import io.flotilla.node.groups.SyncResult;
import io.flotilla.node.groups.state.GroupEvent;
import io.flotilla.node.groups.state.GroupLimits;
import io.flotilla.node.groups.state.GroupStore;
import io.flotilla.node.groups.state.Header;
import io.flotilla.node.groups.state.LiveGroup;
import io.flotilla.node.groups.state.Roster;
import io.flotilla.node.metadata.MetadataImage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who may be in a classic group, and what makes it rebalance. {@link Rounds} does the rest. */
public final class ClassicGroup implements LiveGroup {
  private final GroupLimits limits;
  private final Invitations invitations;
  private final Roster<ClassicMember> roster;
  private final Rounds rounds;

  public ClassicGroup(
      GroupStore store, String groupId, GroupLimits limits, Invitations invitations) {
    this.limits = limits;
    this.invitations = invitations;
    roster =
        new Roster<>(
            store,
            groupId,
            ClassicMember.class,
            limits.maxClassicMembers(),
            ClassicMember::sessionTimeoutMillis);
    rounds = new Rounds(roster, limits.initialRebalanceDelayMillis());
  }

  public void join(JoinRequest request, Reply<JoinResult> reply, Step<GroupEvent> step) {
    checkFields(request);
    Identity identity = request.identity();
    boolean hasId = !request.memberId().isEmpty();
    ClassicMember old;
    if (!hasId) {
      old = roster.findInstance(identity.instanceId());
    } else if (identity.instanceId() == null
        && invitations.redeem(roster.groupId(), request.memberId())) {
      old = null;
    } else {
      old = roster.identify(request.memberId(), identity.instanceId());
    }
    ClassicMember member =
        new ClassicMember(
            hasId ? request.memberId() : invitations.newId(identity),
            hasId && old != null ? old.identity() : identity,
            request.sessionTimeoutMillis(),
            request.rebalanceTimeoutMillis(),
            request.protocols(),
            old == null ? Opaque.EMPTY : old.assignment());
    checkProtocols(request.protocolType(), member, old);
    roster.checkRoomFor(member, old, 0);
    if (!hasId && identity.instanceId() == null && request.takesIdFirst()) {
      invitations.add(roster.groupId(), member.id());
      reply.send(new JoinResult.ComeAgain(member.id()));
    } else if (!hasId && old != null) {
      replace(old, member, request.canSkipAssignment(), reply, step);
    } else {
      if (roster.size() == 0) {
        roster.put(roster.header().takenOver(GroupType.CLASSIC, request.protocolType()), step);
      }
      admit(old, member, reply, step);
    }
  }

  public void sync(SyncRequest request, Reply<SyncResult> reply, Step<GroupEvent> step) {
    ClassicMember member = hearFrom(request.claim(), step);
    Header header = roster.header();
    if (!header
            .protocolType()
            .equals(requireNonNullElse(request.protocolType(), header.protocolType()))
        || !header.assignor().equals(requireNonNullElse(request.protocol(), header.assignor()))) {
      throw new GroupException(
          Reason.INCONSISTENT_PROTOCOL, "This generation has chosen another protocol.");
    }
    rounds.sync(member, request.assignments(), reply, step);
  }

  /** Returns whether the member has to join again. */
  public boolean heartbeat(Claim claim, Step<GroupEvent> step) {
    hearFrom(claim, step);
    return state() == GroupState.PREPARING_REBALANCE;
  }

  @Override
  public Map<Claim, GroupException> leave(List<Claim> leavers, Step<GroupEvent> step) {
    Map<Claim, GroupException> refusals = new HashMap<>();
    List<Claim> members = new ArrayList<>(leavers);
    members.removeIf(claim -> invitations.redeem(roster.groupId(), claim.memberId()));
    rounds.expel(roster.identifyAll(members, refusals), step);
    return refusals;
  }

  @Override
  public GroupState state() {
    return roster.header().state();
  }

  @Override
  public void resume(Step<GroupEvent> step) {
    roster.all().forEach(member -> roster.renewSession(member, step));
    rounds.resume(step);
  }

  @Override
  public void tick(Step<GroupEvent> step) {
    List<ClassicMember> dead =
        roster.silent(step).stream().filter(it -> !rounds.isWaiting(it)).toList();
    roster.logRemoval(dead, "its session ran out");
    rounds.expel(dead, step);
    rounds.tick(step);
  }

  /**
   * While the joins are gathered, members still own their partitions, and commit as they give them
   * up. Once the generation has changed they own none, until they have their assignment.
   */
  @Override
  public void checkCommit(Claim claim, Set<PartitionId> partitions, Step<GroupEvent> step) {
    hearFrom(claim, step);
    if (state() == GroupState.COMPLETING_REBALANCE) {
      throw Rounds.rebalancing();
    }
  }

  @Override
  public Optional<Predicate<String>> subscriptions(MetadataImage image) {
    if (!isOfConsumers()) {
      return Optional.empty();
    }
    Set<String> topics = new HashSet<>();
    for (ClassicMember member : roster.all()) {
      Optional<Set<String>> named = Protocols.topicsOf(member);
      if (named.isEmpty()) {
        return Optional.of(anyTopic -> true);
      }
      topics.addAll(named.get());
    }
    return Optional.of(topics::contains);
  }

  @Override
  public Map<PartitionId, Member> owners(MetadataImage image) {
    Map<PartitionId, Member> owners = new HashMap<>();
    if (isOfConsumers() && state() == GroupState.STABLE) {
      for (ClassicMember member : roster.all()) {
        ConsumerBytes.partitionsIn(member.assignment(), image)
            .forEach(it -> owners.put(it, member));
      }
    }
    return owners;
  }

  /** A member that missed its answer gets it again. A leader that rejoins wants to assign anew. */
  private void admit(
      @Nullable ClassicMember old,
      ClassicMember member,
      Reply<JoinResult> reply,
      Step<GroupEvent> step) {
    roster.put(member, step);
    roster.renewSession(member, step);
    String leaderId = roster.header().leaderId();
    boolean generationStands =
        state() == GroupState.COMPLETING_REBALANCE
            || (state() == GroupState.STABLE && !member.id().equals(leaderId));
    if (generationStands && old != null && old.protocols().equals(member.protocols())) {
      reply.send(rounds.placeOf(member, leaderId, false));
    } else {
      rounds.enter(member, reply, step);
    }
  }

  /** A static member that has restarted takes over its old assignment, if it wants the same. */
  private void replace(
      ClassicMember old,
      ClassicMember member,
      boolean canSkip,
      Reply<JoinResult> reply,
      Step<GroupEvent> step) {
    Header header = roster.header();
    rounds.dismiss(old, Roster.fencedInstance(), step);
    roster.put(member, step);
    roster.renewSession(member, step);
    boolean leads = old.id().equals(header.leaderId());
    if (leads) {
      roster.put(header.ledBy(member.id()), step);
    }
    if (state() == GroupState.STABLE
        && Protocols.elect(roster.all()).equals(header.assignor())
        && (!isOfConsumers() || Protocols.topicsOf(old).equals(Protocols.topicsOf(member)))) {
      // A client that cannot skip the assignment is not told that it leads.
      boolean skips = leads && canSkip;
      reply.send(rounds.placeOf(member, skips ? member.id() : header.leaderId(), skips));
    } else {
      rounds.enter(member, reply, step);
    }
  }

  private ClassicMember hearFrom(Claim claim, Step<GroupEvent> step) {
    ClassicMember member = roster.identify(claim.memberId(), claim.instanceId());
    int generation = roster.header().generation();
    if (claim.generation() != generation) {
      throw new GroupException(
          Reason.ILLEGAL_GENERATION,
          "The group is in generation " + generation + ", not " + claim.generation() + ".");
    }
    roster.renewSession(member, step);
    return member;
  }

  private void checkFields(JoinRequest request) {
    int timeoutMillis = request.sessionTimeoutMillis();
    if (timeoutMillis < limits.minSessionTimeoutMillis()
        || timeoutMillis > limits.maxSessionTimeoutMillis()) {
      throw new GroupException(
          Reason.INVALID_SESSION_TIMEOUT,
          "The session timeout must be from %d to %d ms."
              .formatted(limits.minSessionTimeoutMillis(), limits.maxSessionTimeoutMillis()));
    }
    GroupLimits.checkName("instance id", request.identity().instanceId());
    GroupLimits.checkName("protocol type", request.protocolType());
    request
        .protocols()
        .forEach(protocol -> GroupLimits.checkName("protocol name", protocol.name()));
  }

  private void checkProtocols(
      String protocolType, ClassicMember member, @Nullable ClassicMember old) {
    if (protocolType.isEmpty()
        || (roster.size() > 0 && !protocolType.equals(roster.header().protocolType()))
        || !fitsIn(member, old)) {
      throw new GroupException(
          Reason.INCONSISTENT_PROTOCOL, "The member has no protocol in common with the group.");
    }
  }

  /**
   * The members have a protocol in common, so one that lists the same as before needs no survey.
   */
  private boolean fitsIn(ClassicMember member, @Nullable ClassicMember old) {
    if (old != null && Protocols.namesOf(old).equals(Protocols.namesOf(member))) {
      return true;
    }
    List<ClassicMember> together = new ArrayList<>(List.of(member));
    roster.all().stream()
        .filter(it -> old == null || !it.id().equals(old.id()))
        .forEach(together::add);
    return !Protocols.common(together).isEmpty();
  }

  private boolean isOfConsumers() {
    return roster.header().protocolType().equals(Header.CONSUMER);
  }
}
