package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.Fleet.eventually;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.metadata.TopicNames;
import java.util.List;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocol;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.protocol.Errors;

/** A group, and the requests that a test makes of it. They suit any version. */
record TestGroup(Fleet fleet, String id) {
  /** Waits for a node to name a coordinator. */
  int coordinator(int askedNode) {
    RawClient client = fleet.connect(askedNode);
    FindCoordinatorRequestData request = new FindCoordinatorRequestData().setKey(id);
    return eventually()
        .until(
            () -> client.call(request, 3, FindCoordinatorResponseData.class),
            it -> it.errorCode() == 0)
        .nodeId();
  }

  /** A connection to the coordinator, once that answers. A leadership may be on its way home. */
  RawClient connect() {
    eventually()
        .until(
            () -> {
              Cluster cluster = fleet.cluster().node(coordinator(1)).cluster();
              return cluster.image().topic(TopicNames.OFFSETS).partitions().stream()
                  .allMatch(
                      it ->
                          cluster.leadership(it).leader() == it.preferredLeader()
                              && cluster.leadership(it).inSync().size() == it.replicas().size());
            });
    return fleet.connect(coordinator(1));
  }

  JoinGroupRequestData joinRequest(String memberId) {
    JoinGroupRequestData request =
        new JoinGroupRequestData()
            .setGroupId(id)
            .setMemberId(memberId)
            .setSessionTimeoutMs(30_000)
            .setRebalanceTimeoutMs(30_000)
            .setProtocolType("connect");
    request
        .protocols()
        .add(new JoinGroupRequestProtocol().setName("sessioned").setMetadata(new byte[] {1}));
    return request;
  }

  OffsetCommitRequestData commitRequest(TestTopic topic, int partition, long offset) {
    OffsetCommitRequestPartition committed =
        new OffsetCommitRequestPartition()
            .setPartitionIndex(partition)
            .setCommittedOffset(offset)
            .setCommittedMetadata("at " + offset);
    return new OffsetCommitRequestData()
        .setGroupId(id)
        .setTopics(
            List.of(
                new OffsetCommitRequestTopic()
                    .setName(topic.name())
                    .setTopicId(topic.id())
                    .setPartitions(List.of(committed))));
  }

  static Errors errorIn(OffsetCommitResponseData reply) {
    return Errors.forCode(reply.topics().get(0).partitions().get(0).errorCode());
  }

  Errors commit(RawClient client, TestTopic topic, int partition, long offset) {
    return errorIn(
        client.call(commitRequest(topic, partition, offset), OffsetCommitResponseData.class));
  }

  /** Asks for all offsets, in the last version that is for one group. */
  OffsetFetchResponseData fetch(RawClient client) {
    return client.call(
        new OffsetFetchRequestData().setGroupId(id).setTopics(null),
        7,
        OffsetFetchResponseData.class);
  }

  List<Long> offsets(RawClient client) {
    OffsetFetchResponseData reply = fetch(client);
    assertError(reply.errorCode(), Errors.NONE);
    return reply.topics().stream()
        .flatMap(topic -> topic.partitions().stream())
        .map(it -> it.committedOffset())
        .toList();
  }

  Errors delete(RawClient client, int version) {
    DeleteGroupsRequestData request = new DeleteGroupsRequestData().setGroupsNames(List.of(id));
    return Errors.forCode(
        client
            .call(request, version, DeleteGroupsResponseData.class)
            .results()
            .find(id)
            .errorCode());
  }
}
