package io.flotilla.node.groups.rules;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.GroupDescription;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.SyncResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Groups under random joins, deaths, lost replies and failovers. The argument is the seed. */
class RandomGroupsTest {
  private static final List<String> TOPICS = List.of("a", "b", "c");
  private static final int STEPS = 300;

  private final Rig rig = new Rig();
  private final Set<Follower> missedReply = new HashSet<>();

  static IntStream seeds() {
    return IntStream.range(0, 20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noTwoConsumersEverOwnAPartitionAndInTheEndEachHasOne(int seed) {
    Random random = new Random(seed);
    Map<String, List<PartitionId>> partitions = new HashMap<>();
    TOPICS.forEach(topic -> partitions.put(topic, rig.addPartitions(topic, 1 + random.nextInt(6))));
    List<Follower> members = new ArrayList<>();
    for (int step = 0; step < STEPS; step++) {
      String topic = TOPICS.get(random.nextInt(TOPICS.size()));
      int choice = random.nextInt(20);
      if (members.isEmpty() || choice == 0) {
        members.add(
            new Follower(rig, "m" + step, random.nextBoolean() ? "i" + step : null, topic).beat());
      } else if (choice == 1) {
        partitions.put(topic, rig.addPartitions(topic, 1));
      } else if (choice == 2) {
        GroupDescription before = rig.describe();
        rig.failOver(random.nextBoolean());
        assertThat(rig.describe()).isEqualTo(before);
      } else {
        act(members, members.get(random.nextInt(members.size())), choice, random);
      }
      assertThat(members.stream().flatMap(member -> member.owned.stream())).doesNotHaveDuplicates();
    }
    members.add(new Follower(rig, "last", null, "a"));

    Follower.settle(rig, members.stream().map(Follower::beat).toList());

    assertThat(members.stream().flatMap(member -> member.owned.stream()))
        .containsExactlyInAnyOrderElementsOf(
            members.stream()
                .flatMap(it -> it.topics.stream())
                .distinct()
                .flatMap(it -> partitions.get(it).stream())
                .toList());
    int epoch = rig.describe().generation();
    rig.failOver(true);
    assertThat(members).allMatch(member -> member.beat().epoch == epoch);
  }

  /** A client that has missed a reply sends a full heartbeat instead. */
  private void lingerIfUpToDate(Follower member) {
    if (!missedReply.contains(member)) {
      member.beatBareAndLinger();
    }
  }

  private void act(List<Follower> members, Follower member, int choice, Random random) {
    switch (choice) {
      case 3 -> {
        members.remove(member);
        if (member.instanceId != null && random.nextBoolean()) {
          member.send(ConsumerHeartbeat.STEP_OUT);
          members.add(new Follower(rig, member.id + "+", member.instanceId, "a", "b").beat());
        } else {
          member.send(ConsumerHeartbeat.LEAVE);
        }
      }
      case 4 ->
          member.topics = TOPICS.stream().filter(topic -> random.nextBoolean()).collect(toSet());
      case 5 -> member.assignor = random.nextBoolean() ? "range" : "uniform";
      case 6, 7 -> {
        member.send(member.epoch);
        missedReply.add(member);
      }
      case 8 -> {
        member.epoch = ConsumerHeartbeat.JOIN;
        member.owned = Set.of();
        member.beat();
      }
      case 9, 10, 11, 12 -> lingerIfUpToDate(member);
      default -> missedReply.remove(member.beat());
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whateverClassicMembersSendEachWaitEndsAndAGenerationHasOneAssignment(int seed) {
    Random random = new Random(seed);
    List<Rig.Answer<?>> answers = new ArrayList<>();
    Map<Rig.Answer<SyncResult>, Integer> syncs = new HashMap<>();
    rig.commit(Claim.OUTSIDER, rig.addPartitions("orders", 1).get(0), 0);
    for (int step = 0; step < STEPS; step++) {
      GroupDescription group = rig.describe();
      int choice = random.nextInt(20);
      if (group.members().isEmpty() || choice == 0) {
        answers.add(rig.join("", random.nextBoolean() ? "i" + random.nextInt(3) : null));
        continue;
      }
      Member member = group.members().get(random.nextInt(group.members().size()));
      Claim claim = new Claim(member.id(), member.identity().instanceId(), group.generation());
      if (choice == 1) {
        rig.leave(claim);
      } else if (choice == 2) {
        answers.clear();
        rig.failOver(random.nextBoolean());
        assertThat(rig.describe()).isEqualTo(group);
      } else if (choice == 3) {
        rig.pass(random.nextInt(Rig.SESSION_MILLIS));
      } else if (choice < 8 || group.summary().state() == GroupState.PREPARING_REBALANCE) {
        answers.add(rig.join(claim.memberId(), claim.instanceId()));
      } else {
        Opaque mark = Rig.assignmentOf(new TopicPartition("orders", step));
        Rig.Answer<SyncResult> sync =
            rig.sync(claim, rig.memberIds().stream().collect(toMap(id -> id, id -> mark)));
        answers.add(sync);
        syncs.put(sync, claim.generation());
      }
    }

    rig.pass(2 * Rig.REBALANCE_MILLIS);

    assertThat(answers).noneMatch(Rig.Answer::isPending);
    assertThat(rig.state()).isEqualTo(GroupState.EMPTY);
    syncs.keySet().removeIf(sync -> sync.result == null);
    assertThat(
            syncs.keySet().stream()
                .collect(groupingBy(syncs::get, mapping(it -> it.result.assignment(), toSet())))
                .values())
        .isNotEmpty()
        .allMatch(assignments -> assignments.size() == 1);
  }
}
