package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toSet;

import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.Guidance;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.kafka.wire.Client;
import io.flotilla.node.kafka.wire.Request;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData.Assignment;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData.TopicPartitions;
import org.apache.kafka.common.protocol.ApiKeys;

/** The one request of a member with {@code group.protocol=consumer} (KIP-848). */
final class ConsumerGroupHeartbeatHandler extends Handler<ConsumerGroupHeartbeatRequestData> {
  private static final int FIRST_VERSION_WITH_OWN_ID = 1;

  private final Groups groups;
  private final Client client;

  ConsumerGroupHeartbeatHandler(Groups groups, Client client) {
    super(ApiKeys.CONSUMER_GROUP_HEARTBEAT, ConsumerGroupHeartbeatRequestData.class, 0, 1);
    this.groups = groups;
    this.client = client;
  }

  @Override
  CompletableFuture<ConsumerGroupHeartbeatResponseData> answer(
      ConsumerGroupHeartbeatRequestData body, Request request) {
    if (body.groupId().isBlank()) {
      return completedFuture(failed(Refusal.invalidRequest("A group id cannot be empty.")));
    }
    if (request.version() >= FIRST_VERSION_WITH_OWN_ID && body.memberId().isBlank()) {
      return completedFuture(failed(Refusal.invalidRequest("A member must choose its own id.")));
    }
    ConsumerHeartbeat heartbeat =
        new ConsumerHeartbeat(
            body.memberId(),
            body.memberEpoch(),
            new Identity(body.instanceId(), request.clientId(), client.host()),
            body.rackId(),
            body.rebalanceTimeoutMs(),
            body.subscribedTopicNames() == null ? null : Set.copyOf(body.subscribedTopicNames()),
            body.subscribedTopicRegex(),
            body.serverAssignor(),
            body.topicPartitions() == null ? null : ownedIn(body));
    return groups
        .consumerHeartbeat(body.groupId(), heartbeat)
        .thenApply(ConsumerGroupHeartbeatHandler::replyFor)
        .exceptionally(ConsumerGroupHeartbeatHandler::failed);
  }

  private static Set<PartitionId> ownedIn(ConsumerGroupHeartbeatRequestData body) {
    return body.topicPartitions().stream()
        .flatMap(
            topic ->
                topic.partitions().stream()
                    .map(index -> new PartitionId(TopicKey.fromKafka(topic.topicId()), index)))
        .collect(toSet());
  }

  private static ConsumerGroupHeartbeatResponseData replyFor(Guidance guidance) {
    ConsumerGroupHeartbeatResponseData reply =
        new ConsumerGroupHeartbeatResponseData()
            .setMemberId(guidance.memberId())
            .setMemberEpoch(guidance.epoch())
            .setHeartbeatIntervalMs(guidance.heartbeatIntervalMillis());
    if (guidance.assignment() != null) {
      List<TopicPartitions> topics =
          GroupWords.byTopic(guidance.assignment()).entrySet().stream()
              .map(
                  it ->
                      new TopicPartitions()
                          .setTopicId(TopicKey.toKafka(it.getKey()))
                          .setPartitions(it.getValue()))
              .toList();
      reply.setAssignment(new Assignment().setTopicPartitions(topics));
    }
    return reply;
  }

  private static ConsumerGroupHeartbeatResponseData failed(Throwable failure) {
    Refusal refusal = Refusal.of(failure);
    return new ConsumerGroupHeartbeatResponseData()
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }
}
