package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.EveryVersionTest.versionsOf;
import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.Fleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.ListGroupsResponseData.ListedGroup;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestPartition;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestTopic;
import org.apache.kafka.common.message.OffsetDeleteResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData.SyncGroupRequestAssignment;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Each API for groups, in each version that the node advertises. */
class GroupVersionsTest {
  @TempDir static Path directory;
  @RegisterExtension static final Fleet FLEET = new Fleet(() -> directory, 1, Map.of());

  private final TestGroup group = new TestGroup(FLEET, FLEET.newName());
  private final RawClient client = group.connect();

  @Test
  void findCoordinator() {
    for (short version : versionsOf(ApiKeys.FIND_COORDINATOR)) {
      FindCoordinatorRequestData request =
          version < 4
              ? new FindCoordinatorRequestData().setKey("a")
              : new FindCoordinatorRequestData().setCoordinatorKeys(List.of("a", "b"));

      FindCoordinatorResponseData reply =
          client.call(request, version, FindCoordinatorResponseData.class);

      assertThat(
              version < 4
                  ? Stream.of(reply.host() + ":" + reply.port())
                  : reply.coordinators().stream().map(it -> it.host() + ":" + it.port()))
          .hasSize(version < 4 ? 1 : 2)
          .containsOnly(FLEET.cluster().address(1));
    }
    FindCoordinatorRequestData transactional =
        new FindCoordinatorRequestData().setKey("t").setKeyType((byte) 1);
    assertError(
        client.call(transactional, 3, FindCoordinatorResponseData.class).errorCode(),
        Errors.UNSUPPORTED_VERSION);
  }

  @Test
  void joinSyncHeartbeatDescribeAndLeave() {
    for (short version : versionsOf(ApiKeys.JOIN_GROUP)) {
      JoinGroupResponseData joined =
          client.call(group.joinRequest(""), version, JoinGroupResponseData.class);
      if (version >= 4) {
        assertError(joined.errorCode(), Errors.MEMBER_ID_REQUIRED);
        joined =
            client.call(group.joinRequest(joined.memberId()), version, JoinGroupResponseData.class);
      }
      String memberId = joined.memberId();
      assertThat(joined.leader()).isEqualTo(memberId).startsWith("raw-");
      assertThat(joined.members().get(0).metadata()).containsExactly(1);

      SyncGroupRequestData sync =
          new SyncGroupRequestData()
              .setGroupId(group.id())
              .setMemberId(memberId)
              .setGenerationId(joined.generationId());
      sync.setProtocolType("connect").setProtocolName("sessioned");
      sync.assignments()
          .add(
              new SyncGroupRequestAssignment().setMemberId(memberId).setAssignment(new byte[] {2}));
      assertThat(call(sync, version, SyncGroupResponseData.class).assignment()).containsExactly(2);

      HeartbeatRequestData beat =
          new HeartbeatRequestData()
              .setGroupId(group.id())
              .setMemberId(memberId)
              .setGenerationId(joined.generationId());
      assertError(call(beat, version, HeartbeatResponseData.class).errorCode(), Errors.NONE);

      DescribeGroupsResponseData.DescribedGroup described = describe(group.id(), version);
      assertThat(
              List.of(described.groupState(), described.protocolType(), described.protocolData()))
          .containsExactly("Stable", "connect", "sessioned");
      assertThat(described.members().get(0).clientHost()).isEqualTo("/127.0.0.1");
      assertError(
          describe("unknown", version).errorCode(),
          version < 6 ? Errors.NONE : Errors.GROUP_ID_NOT_FOUND);

      LeaveGroupRequestData leave = new LeaveGroupRequestData().setGroupId(group.id());
      leave =
          version < 3
              ? leave.setMemberId(memberId)
              : leave.setMembers(List.of(new MemberIdentity().setMemberId(memberId)));
      assertError(call(leave, version, LeaveGroupResponseData.class).errorCode(), Errors.NONE);
      assertError(
          call(beat, version, HeartbeatResponseData.class).errorCode(), Errors.UNKNOWN_MEMBER_ID);
    }
  }

  @Test
  void aJoinThatWaitsIsToldToComeAgainWhenAnotherNeedsItsMemory() {
    client.call(group.joinRequest(""), 3, JoinGroupResponseData.class);
    RawClient waiting = FLEET.connect(1).send(group.joinRequest(""), 3);
    eventually().until(() -> describe(group.id(), 5).members().size() == 2);
    JoinGroupRequestData large = new TestGroup(FLEET, FLEET.newName()).joinRequest("");
    large.protocols().find("sessioned").setMetadata(new byte[3 << 20]);

    assertError(client.call(large, 3, JoinGroupResponseData.class).errorCode(), Errors.NONE);

    assertError(
        waiting.receive(JoinGroupResponseData.class).errorCode(), Errors.REBALANCE_IN_PROGRESS);
  }

  @Test
  void commitAndFetch() {
    TestTopic topic = FLEET.topic();
    for (short version : versionsOf(ApiKeys.OFFSET_FETCH)) {
      int commitVersion = Math.max(2, version);
      OffsetCommitRequestData commit = group.commitRequest(topic, 0, version);
      assertThat(
              TestGroup.errorIn(client.call(commit, commitVersion, OffsetCommitResponseData.class)))
          .isEqualTo(Errors.NONE);
      assertThat(
              TestGroup.errorIn(
                  client.call(
                      commit.setGroupId("unknown").setGenerationIdOrMemberEpoch(1),
                      commitVersion,
                      OffsetCommitResponseData.class)))
          .isEqualTo(version < 9 ? Errors.ILLEGAL_GENERATION : Errors.GROUP_ID_NOT_FOUND);

      assertThat(fetch(topic, version)).containsExactly(version + " at " + version, "-1 ");
    }
    assertThat(group.commit(client, topic, 1, 0)).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
    assertThat(group.commit(client, new TestTopic("", Uuid.ONE_UUID), 0, 0))
        .isEqualTo(Errors.UNKNOWN_TOPIC_ID);
  }

  @Test
  void listAndDelete() {
    TestTopic topic = FLEET.topic();
    for (short version : versionsOf(ApiKeys.LIST_GROUPS)) {
      group.commit(client, topic, 0, 1);
      assertThat(list(new ListGroupsRequestData(), version)).contains(group.id());

      assertThat(group.delete(client, Math.min(version, 3))).isEqualTo(Errors.NONE);

      assertThat(list(new ListGroupsRequestData(), version)).doesNotContain(group.id());
      assertThat(group.delete(client, Math.min(version, 3))).isEqualTo(Errors.GROUP_ID_NOT_FOUND);
    }
    group.commit(client, topic, 0, 1);
    assertThat(list(new ListGroupsRequestData().setStatesFilter(List.of("EMPTY")), 5))
        .contains(group.id());
    assertThat(list(new ListGroupsRequestData().setTypesFilter(List.of("consumer")), 5))
        .doesNotContain(group.id());

    OffsetDeleteRequestData delete = new OffsetDeleteRequestData().setGroupId(group.id());
    delete
        .topics()
        .add(
            new OffsetDeleteRequestTopic()
                .setName(topic.name())
                .setPartitions(List.of(new OffsetDeleteRequestPartition())));
    assertError(client.call(delete, OffsetDeleteResponseData.class).errorCode(), Errors.NONE);
    assertThat(group.offsets(client)).isEmpty();
    assertThat(group.delete(client, 2)).isEqualTo(Errors.NONE);
  }

  @Test
  void consumerGroupHeartbeatAndDescribe() {
    TestTopic topic = FLEET.topic();
    for (short version : versionsOf(ApiKeys.CONSUMER_GROUP_HEARTBEAT)) {
      ConsumerGroupHeartbeatRequestData join =
          new ConsumerGroupHeartbeatRequestData()
              .setGroupId(group.id())
              .setMemberId(version == 0 ? "" : "own")
              .setRebalanceTimeoutMs(1_000)
              .setSubscribedTopicNames(List.of(topic.name()))
              .setTopicPartitions(List.of());

      ConsumerGroupHeartbeatResponseData joined =
          client.call(join, version, ConsumerGroupHeartbeatResponseData.class);

      assertThat(joined.assignment().topicPartitions().get(0).topicId()).isEqualTo(topic.id());
      ConsumerGroupDescribeRequestData describe =
          new ConsumerGroupDescribeRequestData().setGroupIds(List.of(group.id()));
      ConsumerGroupDescribeResponseData.Member member =
          client
              .call(describe, version, ConsumerGroupDescribeResponseData.class)
              .groups()
              .get(0)
              .members()
              .get(0);
      assertThat(member.memberId()).isEqualTo(joined.memberId()).isNotEmpty();
      assertThat(member.targetAssignment().topicPartitions().get(0).topicName())
          .isEqualTo(topic.name());
      join.setMemberId(joined.memberId()).setMemberEpoch(-1);
      assertThat(client.call(join, version, ConsumerGroupHeartbeatResponseData.class).memberEpoch())
          .isEqualTo(-1);
    }
  }

  /** In the given version, or in the API's last if it has fewer. */
  private <R extends ApiMessage> R call(ApiMessage request, int version, Class<R> replyType) {
    return client.call(request, Math.min(version, RawClient.latestVersionOf(request)), replyType);
  }

  private DescribeGroupsResponseData.DescribedGroup describe(String groupId, int version) {
    return call(
            new DescribeGroupsRequestData().setGroups(List.of(groupId)),
            version,
            DescribeGroupsResponseData.class)
        .groups()
        .get(0);
  }

  private List<String> list(ListGroupsRequestData request, int version) {
    return client.call(request, version, ListGroupsResponseData.class).groups().stream()
        .map(ListedGroup::groupId)
        .toList();
  }

  /** The offset and the metadata of partitions 0 and 1. */
  private List<String> fetch(TestTopic topic, int version) {
    OffsetFetchRequestData request = new OffsetFetchRequestData();
    if (version < 8) {
      request
          .setGroupId(group.id())
          .topics()
          .add(
              new OffsetFetchRequestTopic()
                  .setName(topic.name())
                  .setPartitionIndexes(List.of(0, 1)));
      return client
          .call(request, version, OffsetFetchResponseData.class)
          .topics()
          .get(0)
          .partitions()
          .stream()
          .map(it -> it.committedOffset() + " " + it.metadata())
          .toList();
    }
    OffsetFetchRequestTopics wanted =
        new OffsetFetchRequestTopics()
            .setName(topic.name())
            .setTopicId(topic.id())
            .setPartitionIndexes(List.of(0, 1));
    request
        .groups()
        .add(new OffsetFetchRequestGroup().setGroupId(group.id()).setTopics(List.of(wanted)));
    return client
        .call(request, version, OffsetFetchResponseData.class)
        .groups()
        .get(0)
        .topics()
        .get(0)
        .partitions()
        .stream()
        .map(it -> it.committedOffset() + " " + it.metadata())
        .toList();
  }
}
