package io.flotilla.node.groups.rules;

import static io.flotilla.node.groups.rules.Rig.assertRefused;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.Guidance;
import io.flotilla.node.groups.PartitionId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsumerProtocolTest {
  private final Rig rig = new Rig();
  private final List<PartitionId> orders = rig.addPartitions("orders", 4);
  private final Follower first = new Follower(rig, "first", null, "orders").beat();
  private final Follower second = new Follower(rig, "second", null, "orders");

  @Test
  void aPartitionMovesOnlyOnceItsOwnerHasLetGo() {
    assertThat(first.owned).containsExactlyInAnyOrderElementsOf(orders);
    assertThat(second.beat().owned).isEmpty();

    assertThat(first.beat().owned).hasSize(2);
    assertThat(first.epoch).isOne();
    assertThat(first.sendBare().epoch()).isOne();
    assertThat(second.beat().owned).isEmpty();
    assertThat(rig.state()).isEqualTo(GroupState.RECONCILING);

    assertThat(first.beat().epoch).isEqualTo(2);
    assertThat(second.sendBare().assignment()).hasSize(2).doesNotContainAnyElementsOf(first.owned);
    assertThat(rig.state()).isEqualTo(GroupState.STABLE);
  }

  @Test
  void aGroupAtRestStoresNothingAndSlowsItsHeartbeats() {
    assertThat(first.sendBare().heartbeatIntervalMillis()).isLessThan(Rig.INTERVAL_MILLIS);
    int logSize = rig.logSize();
    rig.pass(2 * Rig.INTERVAL_MILLIS);
    rig.addPartitions("unrelated", 1);

    assertThat(first.sendBare()).isEqualTo(new Guidance("first", 1, Rig.INTERVAL_MILLIS, null));
    assertThat(rig.logSize()).isEqualTo(logSize);
  }

  @Test
  void aMemberThatMissedRepliesCarriesOnButOneThatReadsOthersPartitionsIsFenced() {
    Follower.settle(rig, List.of(second, first));
    for (int i = 0; i < 2; i++) {
      new Follower(rig, "idle" + i, null).beat();
      first.send(first.epoch);
    }
    int behind = first.epoch;

    assertThat(first.beat().epoch).isEqualTo(behind + 2);
    assertRefused(Reason.FENCED_EPOCH, () -> first.send(first.epoch + 1));
    first.owned = Set.copyOf(orders);
    assertRefused(Reason.FENCED_EPOCH, () -> first.send(behind));
  }

  @Test
  void aMemberThatDoesNotLetGoInTimeIsRemoved() {
    second.beat();
    for (int millis = 0; millis < Rig.REBALANCE_MILLIS; millis += 1_000) {
      first.sendBare();
      assertThat(second.beat().owned).isEmpty();
      rig.pass(1_000);
    }

    assertThat(second.beat().owned).hasSize(4);
    assertRefused(Reason.UNKNOWN_MEMBER, first::beat);
  }

  @Test
  void thePartitionsOfAMemberThatLeavesOrFallsSilentGoToTheRest() {
    Follower third = new Follower(rig, "third", null, "orders");
    Follower.settle(rig, List.of(second, third, first));

    third.send(ConsumerHeartbeat.LEAVE);
    rig.pass(Rig.SESSION_MILLIS - 100);
    assertThat(first.beat().owned).hasSize(2);
    rig.pass(100);

    assertThat(first.beat().owned).hasSize(4);
  }

  @Test
  void aStaticMembersPartitionsWaitForItsSuccessor() {
    Follower old = new Follower(rig, "old", "instance", "orders");
    Follower successor = new Follower(rig, "successor", "instance", "orders");
    Follower.settle(rig, List.of(old, first));
    assertRefused(Reason.INSTANCE_IN_USE, successor::beat);

    old.send(ConsumerHeartbeat.STEP_OUT);

    assertThat(first.beat().owned).hasSize(2);
    assertThat(successor.beat().owned).isEqualTo(old.owned);
    assertThat(successor.epoch).isEqualTo(old.epoch);
    assertRefused(Reason.FENCED_INSTANCE, old::beat);
    assertThat(rig.leave(new Claim("", "instance", -1))).isEmpty();
    assertThat(first.beat().owned).hasSize(4);
  }

  @Test
  void theAssignmentFollowsTopicsThatMatchGrowAndGo() {
    first.pattern = "ref.*s";
    List<PartitionId> refunds = rig.addPartitions("refunds", 1);
    rig.addPartitions("refunds-old", 1);
    assertThat(first.beat().owned).hasSize(5).containsAll(refunds);

    List<PartitionId> grown = rig.addPartitions("refunds", 2);
    rig.deleteTopic("orders");

    Follower.settle(rig, List.of(first));
    assertThat(first.owned).containsExactlyInAnyOrderElementsOf(grown);
  }

  @Test
  void theRangeAssignorCutsLikeTopicsAlike() {
    List<PartitionId> refunds = rig.addPartitions("refunds", 4);
    for (Follower member : List.of(first, second)) {
      member.topics = Set.of("orders", "refunds");
      member.assignor = "range";
    }

    Follower.settle(rig, List.of(second, first));

    assertThat(rig.describe().assignor()).isEqualTo("range");
    assertThat(first.owned)
        .containsExactlyInAnyOrder(orders.get(0), orders.get(1), refunds.get(0), refunds.get(1));
  }

  @Test
  void anEarlierEpochMayCommitOnlyWhatTheMemberHasHeldEverSince() {
    Claim early = first.claim();
    PartitionId added = rig.addPartitions("orders", 1).get(4);
    first.beat();

    assertThat(rig.commit(early, orders.get(0), 7)).isEmpty();
    assertRefused(Reason.STALE_EPOCH, () -> rig.commit(early, added, 7));
    assertRefused(Reason.STALE_EPOCH, () -> rig.commit(new Claim("first", null, 9), added, 7));
    assertRefused(Reason.UNKNOWN_MEMBER, () -> rig.commit(Claim.OUTSIDER, added, 7));
    assertThat(rig.commit(first.claim(), added, 7)).isEmpty();
  }

  @Test
  void aGroupChangesProtocolOnlyWhileItIsEmpty() {
    assertRefused(Reason.INCONSISTENT_PROTOCOL, () -> rig.join("", null));
    first.send(ConsumerHeartbeat.LEAVE);

    Claim classic = rig.stable((String) null).get(0);

    assertThat(classic.generation()).isGreaterThan(first.epoch);
    assertRefused(Reason.UNKNOWN_GROUP, second::beat);
    rig.leave(classic);
    assertRefused(Reason.UNKNOWN_GROUP, first::beat);
    assertThat(second.beat().owned).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders(",
        "(?=a)",
        "((a{1000}){1000}){1000}",
        "(a{200}){200}",
        "(((()))){1000}",
        "(?:^^^^^^^^^){1000}",
        "(?:.*.*.*.*){1000}",
        "(?i)\\x{1c80}",
        "(?i)[a-z\\x{80}-\\x{ffff}]+",
        "(?i)ᲀ",
        "(?i)\\p{Cyrillic}"
      })
  void aPatternThatIsMalformedOrTooLargeIsRefused(String pattern) {
    second.pattern = pattern;

    assertRefused(Reason.INVALID_PATTERN, second::beat);
    assertThat(rig.memberIds()).containsExactly("first");
  }

  @Test
  void theDeepestPatternsThatPassAreMatchedWithinTheStack() {
    second.topics = Set.of();
    for (String pattern :
        List.of("(?:^^){745}orders", "(".repeat(497) + "orders" + ")".repeat(497))) {
      second.pattern = pattern;

      Follower.settle(rig, List.of(second, first));

      assertThat(second.owned).hasSize(2);
    }
  }

  @Test
  void aHeartbeatThatBreaksTheProtocolIsRefused() {
    assertRefused(Reason.INVALID_REQUEST, second::sendBare);
    assertRefused(Reason.INVALID_REQUEST, () -> first.send(ConsumerHeartbeat.STEP_OUT));
    assertRefused(Reason.INVALID_REQUEST, () -> first.send(-3));
    second.assignor = "sticky";
    assertRefused(Reason.UNSUPPORTED_ASSIGNOR, second::beat);
  }

  @Test
  void twoHundredMembersSettleOnAThousandPartitionsAndOneMoreMovesOnlyItsOwnShare() {
    rig.addPartitions("orders", 996);
    List<Follower> members = new ArrayList<>(List.of(first));
    IntStream.range(1, 200).forEach(i -> members.add(new Follower(rig, "m" + i, null, "orders")));
    Follower.settle(rig, members);
    assertThat(members).allMatch(member -> member.owned.size() == 5);
    Map<Follower, Set<PartitionId>> before =
        members.stream().collect(toMap(it -> it, it -> it.owned));

    members.add(0, second);
    Follower.settle(rig, members);

    assertThat(second.owned).hasSize(4);
    before.forEach((member, owned) -> assertThat(owned).containsAll(member.owned));
  }
}
