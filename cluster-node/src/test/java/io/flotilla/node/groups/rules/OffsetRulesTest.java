package io.flotilla.node.groups.rules;

import static io.flotilla.node.groups.rules.Rig.GROUP;
import static io.flotilla.node.groups.rules.Rig.RETENTION_MILLIS;
import static io.flotilla.node.groups.rules.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.ClassicMember;
import io.flotilla.node.groups.Commit;
import io.flotilla.node.groups.CommittedOffset;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.GroupSummary;
import io.flotilla.node.groups.GroupType;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.JoinRequest;
import io.flotilla.node.groups.JoinResult;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.Position;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetRulesTest {
  private final Rig rig = new Rig(0, 10, 10_000);
  private final List<PartitionId> orders = rig.addPartitions("orders", 100);
  private final PartitionId order = orders.get(0);
  private final PartitionId refund = rig.addPartitions("refunds", 1).get(0);

  @Test
  void aCommitWhileARebalanceIsPreparedIsKeptAndOneFromAnOldGenerationIsRefused() {
    Claim member = rig.stable((String) null).get(0);
    rig.join("", null);

    assertThat(rig.commit(member, order, 5)).isEmpty();
    int generation = Rig.joined(rig.join(member.memberId(), null)).generation();

    assertRefused(Reason.ILLEGAL_GENERATION, () -> rig.commit(member, order, 3));
    assertRefused(
        Reason.REBALANCING,
        () -> rig.commit(new Claim(member.memberId(), null, generation), order, 4));
    rig.failOver(true);
    assertThat(rig.offsets()).containsExactly(entry(order, 5L));
  }

  @Test
  void anOutsiderCommitsOnlyWhileTheGroupHasNoMembers() {
    assertRefused(Reason.UNKNOWN_GROUP, () -> rig.commit(new Claim("m", null, 1), order, 1));
    assertThat(rig.commit(Claim.OUTSIDER, order, 1)).isEmpty();
    assertThat(rig.describe().summary())
        .isEqualTo(new GroupSummary(GROUP, GroupType.CLASSIC, GroupState.EMPTY, ""));

    Claim member = rig.stable((String) null).get(0);
    assertRefused(Reason.UNKNOWN_MEMBER, () -> rig.commit(Claim.OUTSIDER, order, 2));
    rig.leave(member);

    assertRefused(Reason.UNKNOWN_MEMBER, () -> rig.commit(member, order, 3));
    assertThat(rig.offsets()).containsExactly(entry(order, 1L));
  }

  @Test
  void onePartitionsRefusalLeavesTheOthersCommitted() {
    PartitionId missing = new PartitionId(refund.topicId(), 1);
    CommittedOffset fine = new CommittedOffset(1, 0, "0123456789");
    Map<PartitionId, CommittedOffset> offsets =
        Map.of(order, fine, missing, fine, refund, new CommittedOffset(1, 0, "0123456789a"));

    Map<PartitionId, GroupException> refusals = rig.commit(new Commit(Claim.OUTSIDER, offsets, -1));

    assertThat(refusals.get(missing).reason()).isEqualTo(Reason.UNKNOWN_PARTITION);
    assertThat(refusals.get(refund).reason()).isEqualTo(Reason.METADATA_TOO_LARGE);
    assertThat(rig.offsets()).containsOnlyKeys(order);
  }

  @Test
  void aFullCoordinatorTakesNothingNewButGoesOnWithWhatItHas() {
    List<PartitionId> refused =
        orders.stream().filter(it -> !rig.commit(Claim.OUTSIDER, it, 1).isEmpty()).toList();
    assertThat(refused).hasSizeBetween(1, 50);

    assertThat(rig.commit(Claim.OUTSIDER, order, 2)).isEmpty();
    assertRefused(Reason.GROUP_FULL, () -> rig.join("", null));
    rig.call(step -> rig.machine().delete(GROUP, step));
    assertThat(rig.commit(Claim.OUTSIDER, refused.get(0), 1)).isEmpty();
  }

  @Test
  void aMemberMayGrowALittlePastTheBoundButNoneMayBringPartitionsThatDoNotFit() {
    assertRefused(Reason.GROUP_FULL, new Follower(rig, "m", null, "orders")::beat);
    Claim member = rig.stable((String) null).get(0);
    assertThat(orders.stream().filter(it -> !rig.commit(member, it, 1).isEmpty()).toList())
        .isNotEmpty();
    IntFunction<JoinRequest> rejoin =
        bytes ->
            Rig.request(
                member.memberId(),
                null,
                "consumer",
                new ClassicMember.Protocol("range", new Opaque(new byte[bytes])));

    assertThat(rig.join(rejoin.apply(2_000)).isPending()).isFalse();
    assertRefused(Reason.GROUP_FULL, () -> rig.join(rejoin.apply(3_000)));
  }

  @Test
  void aTopicThatIsMadeAgainHasNoOffsetsAndTheOldOnesLeaveTheLog() {
    rig.commit(Claim.OUTSIDER, refund, 9);

    rig.deleteTopic("refunds");
    rig.addPartitions("refunds", 1);

    assertThat(rig.offsets()).isEmpty();
    rig.pass(1_000);
    rig.failOver(false);
    assertThat(rig.machine().reports().list()).isEmpty();
  }

  @Test
  void offsetsStayWhileTheirTopicIsSubscribedAndForAPeriodAfterTheLastMember() {
    Claim member = rig.stable((String) null).get(0);
    rig.commit(member, order, 1);
    rig.commit(member, refund, 1);

    rig.keepAlive(RETENTION_MILLIS - 1_000, member);
    assertThat(rig.offsets()).containsOnlyKeys(order, refund);
    rig.keepAlive(2_000, member);
    assertThat(rig.offsets()).containsOnlyKeys(order);

    rig.leave(member);
    rig.failOver(true);
    rig.pass(RETENTION_MILLIS - 1_000);
    assertThat(rig.offsets()).containsOnlyKeys(order);
    rig.pass(1_000);
    assertRefused(Reason.UNKNOWN_GROUP, rig::describe);
  }

  @Test
  void anOutsidersOffsetsExpireEachFromItsCommitOrWhenAnOldClientAsked() {
    rig.commit(Claim.OUTSIDER, order, 1);
    rig.pass(RETENTION_MILLIS / 2);
    rig.commit(Claim.OUTSIDER, refund, 1);
    rig.commit(
        new Commit(Claim.OUTSIDER, Map.of(orders.get(1), new CommittedOffset(1, -1, "")), 5_000));

    rig.pass(RETENTION_MILLIS / 2);

    assertThat(rig.offsets()).containsOnlyKeys(refund);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void neitherAGroupNorTheOffsetsThatItIsUsingCanBeDeleted(boolean classic) {
    Claim member =
        classic
            ? rig.stable((String) null).get(0)
            : new Follower(rig, "m", null, "refunds").beat().claim();
    PartitionId used = classic ? order : refund;
    rig.commit(member, order, 1);
    rig.commit(member, refund, 1);

    assertThat(deleteBoth()).containsOnlyKeys(used);

    assertThat(rig.offsets()).containsOnlyKeys(used);
    assertRefused(Reason.NOT_EMPTY, () -> rig.call(step -> rig.machine().delete(GROUP, step)));
  }

  @ParameterizedTest
  @CsvSource({
    "connect, ''",
    "consumer, ''",
    "consumer, 00017fffffff",
    "consumer, ffff00000000",
    "consumer, 0000000000010005ff"
  })
  void membersWhoseSubscriptionsCannotBeReadKeepEveryOffset(String type, String hex) {
    rig.commit(Claim.OUTSIDER, order, 1);
    Opaque bytes = new Opaque(HexFormat.of().parseHex(hex));
    JoinResult.Joined joined =
        Rig.joined(rig.join(Rig.request("", null, type, new ClassicMember.Protocol("p", bytes))));
    Claim member = new Claim(joined.memberId(), null, joined.generation());
    rig.sync(member, Map.of(member.memberId(), bytes));

    rig.keepAlive(2 * RETENTION_MILLIS, member);

    assertThat(positions()).containsExactly(new Position(GROUP, order, OptionalLong.of(1), null));
  }

  @Test
  void positionsShowOwnersWithoutOffsetsAndOffsetsWithoutOwners() {
    Claim member = rig.stable((String) null).get(0);
    rig.commit(member, refund, 4);

    Position.Owner owner =
        new Position.Owner(member.memberId(), new Identity(null, "client", "/host"));
    assertThat(positions())
        .containsExactlyInAnyOrder(
            new Position(GROUP, order, OptionalLong.empty(), owner),
            new Position(GROUP, refund, OptionalLong.of(4), null));
  }

  private List<Position> positions() {
    return rig.call(step -> rig.machine().reports().positions(GROUP, step.image()));
  }

  private Map<PartitionId, GroupException> deleteBoth() {
    return rig.call(step -> rig.machine().offsets().delete(GROUP, Set.of(order, refund), step));
  }
}
