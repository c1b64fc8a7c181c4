package io.flotilla.node.groups.classic;

import static java.util.Objects.requireNonNull;

import io.flotilla.node.coordinator.Reply;
import io.flotilla.node.coordinator.Step;
import io.flotilla.node.groups.ClassicMember;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.JoinResult;
import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.groups.SyncResult;
import io.flotilla.node.groups.state.GroupEvent;
import io.flotilla.node.groups.state.Header;
import io.flotilla.node.groups.state.Roster;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a classic group from one generation to the next: it gathers the joins, and then hands out
 * the leader's assignment. Every change of state is stored, so a new coordinator carries on with
 * the round, and members need only repeat the request that was waiting.
 */
final class Rounds {

  private final Roster<ClassicMember> roster;
  private final int initialDelayMillis;
  private final Map<String, Reply<JoinResult>> joining = new LinkedHashMap<>();
  private final Map<String, Reply<SyncResult>> syncing = new HashMap<>();

  /** The members of this generation that have not asked for their assignment. */
  private final Set<String> unsynced = new HashSet<>();

  /** In uptime: when the joins, or else the syncs, are overdue. */
  private long deadline;

  /** In uptime: until when a new group waits for more members. */
  private long gatherUntil;

  Rounds(Roster<ClassicMember> roster, int initialDelayMillis) {
    this.roster = roster;
    this.initialDelayMillis = initialDelayMillis;
  }

  void resume(Step<GroupEvent> step) {
    setDeadline(step);
    if (state() == GroupState.COMPLETING_REBALANCE) {
      roster.all().forEach(member -> unsynced.add(member.id()));
    }
  }

  /** Whether the member waits for an answer, during which it cannot send heartbeats. */
  boolean isWaiting(ClassicMember member) {
    return joining.containsKey(member.id()) || syncing.containsKey(member.id());
  }

  /** Enters a member in the round, and starts one if none is under way. */
  void enter(ClassicMember member, Reply<JoinResult> reply, Step<GroupEvent> step) {
    boolean gathering = state() == GroupState.EMPTY || step.uptimeMillis() < gatherUntil;
    start(step);
    if (gathering) {
      gatherUntil = Math.min(step.uptimeMillis() + initialDelayMillis, deadline);
    }
    supersede(joining.put(member.id(), reply));
    finishIfAllJoined(step);
  }

  /** Removes members, and has the others join again. */
  void expel(List<ClassicMember> members, Step<GroupEvent> step) {
    if (!members.isEmpty()) {
      remove(members, step);
      start(step);
      finishIfAllJoined(step);
    }
  }

  /** Removes a member, and fails what it waits for. */
  void dismiss(ClassicMember member, GroupException refusal, Step<GroupEvent> step) {
    Stream.of(joining.remove(member.id()), syncing.remove(member.id()))
        .filter(Objects::nonNull)
        .forEach(reply -> reply.refuse(refusal));
    unsynced.remove(member.id());
    roster.remove(member, step);
  }

  void sync(
      ClassicMember member,
      Map<String, Opaque> assignments,
      Reply<SyncResult> reply,
      Step<GroupEvent> step) {
    if (state() == GroupState.PREPARING_REBALANCE) {
      throw rebalancing();
    }
    if (state() == GroupState.COMPLETING_REBALANCE
        && member.id().equals(roster.header().leaderId())) {
      List<ClassicMember> assigned =
          roster.all().stream()
              .map(it -> it.withAssignment(assignments.getOrDefault(it.id(), Opaque.EMPTY)))
              .toList();
      roster.checkRoomForAll(assigned);
      assigned.forEach(it -> roster.put(it, step));
      roster.put(roster.header().in(GroupState.STABLE, step.epochMillis()), step);
    }
    unsynced.remove(member.id());
    supersede(syncing.put(member.id(), reply));
    if (state() == GroupState.STABLE) {
      Header header = roster.header();
      answerAll(
          syncing,
          (it, waiting) ->
              waiting.send(
                  new SyncResult(header.protocolType(), header.assignor(), it.assignment())),
          step);
    }
  }

  void tick(Step<GroupEvent> step) {
    boolean overdue = step.uptimeMillis() >= deadline;
    if (state() != GroupState.PREPARING_REBALANCE) {
      if (overdue && !unsynced.isEmpty()) {
        List<ClassicMember> late =
            roster.all().stream().filter(it -> unsynced.contains(it.id())).toList();
        roster.logRemoval(late, "it did not ask for its assignment in time");
        expel(late, step);
      }
    } else if (overdue) {
      // A static member keeps its place until its session runs out.
      List<ClassicMember> late =
          roster.all().stream()
              .filter(it -> !joining.containsKey(it.id()) && it.identity().instanceId() == null)
              .toList();
      roster.logRemoval(late, "it did not join again in time");
      remove(late, step);
      finish(step);
    } else {
      finishIfAllJoined(step);
    }
  }

  /** What a member is told of the present generation. */
  JoinResult.Joined placeOf(ClassicMember member, String leaderId, boolean skipAssignment) {
    Header header = roster.header();
    return new JoinResult.Joined(
        member.id(),
        header.generation(),
        header.protocolType(),
        header.assignor(),
        leaderId,
        member.id().equals(leaderId) ? roster.all() : List.of(),
        skipAssignment);
  }

  static GroupException rebalancing() {
    return new GroupException(Reason.REBALANCING, "The group is rebalancing.");
  }

  private void remove(List<ClassicMember> members, Step<GroupEvent> step) {
    members.forEach(member -> dismiss(member, Roster.unknownMember(roster.groupId()), step));
  }

  private void start(Step<GroupEvent> step) {
    if (state() != GroupState.PREPARING_REBALANCE) {
      answerAll(syncing, (member, waiting) -> waiting.refuse(rebalancing()), step);
      unsynced.clear();
      roster.put(roster.header().in(GroupState.PREPARING_REBALANCE, step.epochMillis()), step);
      setDeadline(step);
    }
  }

  private void finishIfAllJoined(Step<GroupEvent> step) {
    if (joining.size() == roster.size()
        && (joining.isEmpty() || step.uptimeMillis() >= gatherUntil)) {
      finish(step);
    }
  }

  private void finish(Step<GroupEvent> step) {
    Header header = roster.header();
    List<ClassicMember> members = roster.all();
    setDeadline(step);
    if (members.isEmpty()) {
      roster.put(header.nextGeneration(GroupState.EMPTY, "", step.epochMillis()), step);
    } else if (!joining.isEmpty()) {
      String leaderId =
          joining.containsKey(header.leaderId())
              ? header.leaderId()
              : joining.keySet().iterator().next();
      String protocol = Protocols.elect(members);
      roster.put(
          header
              .nextGeneration(GroupState.COMPLETING_REBALANCE, protocol, step.epochMillis())
              .ledBy(leaderId),
          step);
      unsynced.addAll(joining.keySet());
      answerAll(joining, (member, waiting) -> waiting.send(placeOf(member, leaderId, false)), step);
    }
  }

  private <R> void answerAll(
      Map<String, Reply<R>> waiting,
      BiConsumer<ClassicMember, Reply<R>> answer,
      Step<GroupEvent> step) {
    waiting.forEach(
        (memberId, reply) -> {
          ClassicMember member = requireNonNull(roster.find(memberId));
          roster.renewSession(member, step);
          answer.accept(member, reply);
        });
    waiting.clear();
  }

  /** A client that sends a request again has given up on the earlier one. */
  private static void supersede(@Nullable Reply<?> earlier) {
    if (earlier != null) {
      earlier.refuse(rebalancing());
    }
  }

  private void setDeadline(Step<GroupEvent> step) {
    deadline =
        step.uptimeMillis()
            + roster.all().stream().mapToInt(Member::rebalanceTimeoutMillis).max().orElse(0);
  }

  private GroupState state() {
    return roster.header().state();
  }
}
