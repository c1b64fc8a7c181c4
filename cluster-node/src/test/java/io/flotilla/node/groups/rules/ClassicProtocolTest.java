package io.flotilla.node.groups.rules;

import static io.flotilla.node.groups.rules.Rig.REBALANCE_MILLIS;
import static io.flotilla.node.groups.rules.Rig.SESSION_MILLIS;
import static io.flotilla.node.groups.rules.Rig.assertRefused;
import static io.flotilla.node.groups.rules.Rig.assignmentOf;
import static io.flotilla.node.groups.rules.Rig.joined;
import static io.flotilla.node.groups.rules.Rig.reading;
import static io.flotilla.node.groups.rules.Rig.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.ClassicMember;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.JoinRequest;
import io.flotilla.node.groups.JoinResult;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.groups.SyncResult;
import io.flotilla.node.groups.rules.Rig.Answer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassicProtocolTest {
  private static final Opaque FIRST = assignmentOf(new TopicPartition("orders", 0));
  private static final Opaque SECOND = assignmentOf(new TopicPartition("orders", 1));

  private Rig rig = new Rig();

  @Test
  void aNewClientGetsItsIdFirstAndThenLeadsAtOnce() {
    JoinResult first = rig.join(takingIdFirst("")).get();
    assertThat(first).isInstanceOf(JoinResult.ComeAgain.class);
    assertThat(rig.logSize()).isZero();

    JoinResult.Joined second = joined(rig.join(takingIdFirst(first.memberId())));

    assertThat(second.generation()).isOne();
    assertThat(second.leaderId()).isEqualTo(first.memberId()).startsWith("client-");
    assertRefused(Reason.UNKNOWN_MEMBER, () -> rig.join(takingIdFirst("made-up")));
  }

  @Test
  void aNewcomerWaitsForTheOthersAndOnlyTheLeaderSeesTheMembers() {
    Claim leader = rig.stable((String) null).get(0);

    Answer<JoinResult> newcomer = rig.join("", null);
    assertThat(newcomer.isPending()).isTrue();
    assertThat(rig.heartbeat(leader)).isTrue();
    JoinResult.Joined led = joined(rig.join(leader.memberId(), null));

    assertThat(led.members()).hasSize(2);
    assertThat(joined(newcomer).members()).isEmpty();
    Answer<SyncResult> early = rig.sync(claimOf(joined(newcomer)), Map.of());
    assertThat(early.isPending()).isTrue();
    assertThat(rig.sync(claimOf(led), Map.of(newcomer.get().memberId(), SECOND)).get().assignment())
        .isEqualTo(Opaque.EMPTY);
    assertThat(early.get().assignment()).isEqualTo(SECOND);
    assertRefused(Reason.ILLEGAL_GENERATION, () -> rig.heartbeat(leader));
  }

  @Test
  void anInitialDelayGathersMembersIntoOneGeneration() {
    rig = new Rig(3_000, 10, 1 << 20);
    Answer<JoinResult> first = rig.join("", null);
    rig.pass(2_000);
    Answer<JoinResult> second = rig.join("", null);
    rig.pass(2_900);
    assertThat(first.isPending()).isTrue();

    rig.pass(100);

    assertThat(joined(first).members()).hasSize(2);
    assertThat(joined(second).generation()).isOne();
  }

  @Test
  void aFollowerThatMissedItsAnswerGetsItAgainButTheLeaderOrANewSubscriptionRebalances() {
    List<Claim> members = rig.stable(null, null);
    String follower = members.get(1).memberId();

    assertThat(claimOf(joined(rig.join(follower, null)))).isEqualTo(members.get(1));
    assertThat(rig.state()).isEqualTo(GroupState.STABLE);

    Answer<JoinResult> changed =
        rig.join(request(follower, null, "consumer", reading("range", "other")));
    assertThat(changed.isPending()).isTrue();
    rig.sync(claimOf(joined(rig.join(members.get(0).memberId(), null))), Map.of());
    assertThat(rig.join(members.get(0).memberId(), null).isPending()).isTrue();
  }

  @Test
  void aSilentMemberIsOutAfterItsSessionButOneThatWaitsIsNot() {
    List<Claim> members = rig.stable(null, null, null);
    Answer<JoinResult> waiting = rig.join(members.get(0).memberId(), null);

    rig.keepAlive(SESSION_MILLIS - 1_000, members.get(1));
    assertThat(rig.memberIds()).hasSize(3);
    rig.keepAlive(2_000, members.get(1));

    assertRefused(Reason.UNKNOWN_MEMBER, () -> rig.heartbeat(members.get(2)));
    rig.join(members.get(1).memberId(), null);
    assertThat(joined(waiting).members()).hasSize(2);
  }

  @Test
  void afterTheRebalanceTimeoutTheGroupGoesOnWithoutDynamicMembersButKeepsStaticOnes() {
    List<Claim> members = rig.stable(null, "static");
    Answer<JoinResult> newcomer = rig.join("", null);

    rig.keepAlive(REBALANCE_MILLIS, members.toArray(Claim[]::new));

    assertThat(joined(newcomer).members())
        .map(ClassicMember::id)
        .containsExactlyInAnyOrder(newcomer.get().memberId(), members.get(1).memberId());
  }

  @Test
  void aLeaderThatNeverAssignsIsRemoved() {
    List<Claim> members = rig.stable(null, null);
    Answer<JoinResult> leader = rig.join(members.get(0).memberId(), null);
    Claim follower = claimOf(joined(rig.join(members.get(1).memberId(), null)));
    Answer<SyncResult> waiting = rig.sync(follower, Map.of());

    rig.keepAlive(REBALANCE_MILLIS, claimOf(joined(leader)));

    assertRefused(Reason.REBALANCING, waiting::get);
    assertThat(rig.memberIds()).containsExactly(follower.memberId());
  }

  @Test
  void aStaticMemberRestartsWithoutARebalanceAndFencesItsFormerSelf() {
    List<Claim> members = rig.stable("a", "b");

    JoinResult.Joined back = joined(rig.join("", "a"));

    assertThat(back.generation()).isEqualTo(members.get(0).generation());
    assertThat(back.leaderId()).isEqualTo(back.memberId());
    assertThat(back.skipAssignment()).isTrue();
    assertThat(rig.sync(claimOf(back), Map.of()).get().assignment()).isEqualTo(FIRST);
    assertThat(rig.heartbeat(members.get(1))).isFalse();
    assertRefused(Reason.FENCED_INSTANCE, () -> rig.heartbeat(members.get(0)));
  }

  @Test
  void anOldStaticLeaderIsNotToldThatItLeads() {
    Claim leader = rig.stable("a", "b").get(0);
    JoinRequest old =
        new JoinRequest(
            "",
            new Identity("a", "", ""),
            SESSION_MILLIS,
            1,
            "consumer",
            List.of(reading("range", "orders")),
            true,
            false);

    JoinResult.Joined back = joined(rig.join(old));

    assertThat(back.leaderId()).isEqualTo(leader.memberId()).isNotEqualTo(back.memberId());
    assertThat(back.members()).isEmpty();
  }

  @Test
  void aStaticMemberThatComesBackForOtherTopicsRebalances() {
    List<Claim> members = rig.stable("a", "b");

    rig.join(request("", "b", "consumer", reading("range", "orders", "refunds")));

    assertThat(rig.heartbeat(members.get(0))).isTrue();
  }

  @Test
  void membersLeaveByIdOrByInstanceAndTheLastLeavesTheGroupEmpty() {
    List<Claim> members = rig.stable(null, "b");
    Claim stranger = new Claim("stranger", null, -1);

    assertThat(rig.leave(members.get(0), new Claim("", "b", -1), stranger))
        .containsOnlyKeys(stranger);

    assertThat(rig.state()).isEqualTo(GroupState.EMPTY);
    assertThat(rig.describe().generation()).isEqualTo(members.get(0).generation() + 1);
  }

  @Test
  void membersOfAnyTypeVoteAmongTheProtocolsThatAllOfThemKnow() {
    ClassicMember.Protocol eager = new ClassicMember.Protocol("eager", FIRST);
    ClassicMember.Protocol gentle = new ClassicMember.Protocol("gentle", SECOND);
    ClassicMember.Protocol rare = new ClassicMember.Protocol("rare", Opaque.EMPTY);
    String first = rig.join(request("", null, "connect", rare, eager, gentle)).get().memberId();
    rig.join(request("", null, "connect", gentle, eager));
    rig.join(request("", null, "connect", rare, gentle, eager));

    assertRefused(Reason.INCONSISTENT_PROTOCOL, () -> rig.join(request("", null, "connect", rare)));
    assertRefused(
        Reason.INCONSISTENT_PROTOCOL, () -> rig.join(request("", null, "consumer", eager)));
    assertThat(joined(rig.join(request(first, null, "connect", rare, eager, gentle))).protocol())
        .isEqualTo("gentle");
  }

  @Test
  void joinsPastALimitAreRefusedAndChangeNothing() {
    rig = new Rig(0, 2, 1 << 20);
    Claim leader = rig.stable(null, null).get(0);
    int logSize = rig.logSize();
    ClassicMember.Protocol huge =
        new ClassicMember.Protocol("range", new Opaque(new byte[2 << 20]));
    JoinRequest hasty =
        new JoinRequest(
            "", new Identity(null, "", ""), 5_999, 1, "consumer", List.of(huge), true, true);

    assertRefused(Reason.GROUP_FULL, () -> rig.join("", null));
    assertRefused(
        Reason.GROUP_FULL, () -> rig.join(request(leader.memberId(), null, "consumer", huge)));
    assertRefused(Reason.INVALID_SESSION_TIMEOUT, () -> rig.join(hasty));
    assertRefused(Reason.INVALID_REQUEST, () -> rig.join("", "i".repeat(513)));
    assertRefused(Reason.INCONSISTENT_PROTOCOL, () -> rig.join(request("", null, "consumer")));

    assertThat(rig.logSize()).isEqualTo(logSize);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewCoordinatorKeepsTheGenerationAndGivesEachMemberAWholeSession(boolean compacted) {
    List<Claim> members = rig.stable(null, null);
    rig.pass(SESSION_MILLIS - 100);

    rig.failOver(compacted);
    rig.pass(SESSION_MILLIS - 100);

    assertThat(rig.heartbeat(members.get(0))).isFalse();
    assertThat(rig.sync(members.get(0), Map.of()).get().assignment()).isEqualTo(FIRST);
    rig.pass(100);
    assertThat(rig.memberIds()).containsExactly(members.get(0).memberId());
  }

  @Test
  void aNewCoordinatorCarriesOnWithARoundThatWasUnderWay() {
    List<Claim> members = rig.stable(null, null, null);
    rig.leave(members.get(2));
    rig.join(members.get(0).memberId(), null);

    rig.failOver(true);
    assertThat(rig.heartbeat(members.get(1))).isTrue();
    Answer<JoinResult> leader = rig.join(members.get(0).memberId(), null);
    Claim follower = claimOf(joined(rig.join(members.get(1).memberId(), null)));
    rig.failOver(true);
    rig.sync(claimOf(joined(leader)), Map.of(follower.memberId(), SECOND));

    assertThat(rig.sync(follower, Map.of()).get().assignment()).isEqualTo(SECOND);
  }

  private static Claim claimOf(JoinResult.Joined joined) {
    return new Claim(joined.memberId(), null, joined.generation());
  }

  private static JoinRequest takingIdFirst(String memberId) {
    return new JoinRequest(
        memberId,
        new Identity(null, "client", ""),
        SESSION_MILLIS,
        REBALANCE_MILLIS,
        "consumer",
        List.of(reading("range")),
        true,
        true);
  }
}
