package io.flotilla.node.kafka.api;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.ConsumerMember;
import io.flotilla.node.groups.GroupDescription;
import io.flotilla.node.groups.GroupType;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.outcome.Parts;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData.Assignment;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData.Member;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData.TopicPartitions;
import org.apache.kafka.common.protocol.ApiKeys;

/** Describes groups of the consumer protocol. */
final class ConsumerGroupDescribeHandler extends Handler<ConsumerGroupDescribeRequestData> {
  private static final byte CONSUMER_MEMBER = 1;

  private final Cluster cluster;
  private final Groups groups;

  ConsumerGroupDescribeHandler(Cluster cluster, Groups groups) {
    super(ApiKeys.CONSUMER_GROUP_DESCRIBE, ConsumerGroupDescribeRequestData.class, 0, 1);
    this.cluster = cluster;
    this.groups = groups;
  }

  @Override
  CompletableFuture<ConsumerGroupDescribeResponseData> answer(
      ConsumerGroupDescribeRequestData body, Request request) {
    return Parts.all(body.groupIds().stream().distinct().map(it -> describe(it, body)).toList())
        .thenApply(new ConsumerGroupDescribeResponseData()::setGroups);
  }

  private CompletableFuture<DescribedGroup> describe(
      String groupId, ConsumerGroupDescribeRequestData body) {
    return groups
        .describe(groupId)
        .thenApply(group -> replyFor(GroupWords.requireType(group, GroupType.CONSUMER)))
        .thenApply(
            it ->
                body.includeAuthorizedOperations()
                    ? it.setAuthorizedOperations(Operations.ON_GROUP)
                    : it)
        .exceptionally(
            failure -> {
              Refusal refusal = Refusal.of(failure);
              return new DescribedGroup()
                  .setErrorCode(refusal.code())
                  .setErrorMessage(refusal.getMessage());
            })
        .thenApply(described -> described.setGroupId(groupId));
  }

  private DescribedGroup replyFor(GroupDescription group) {
    return new DescribedGroup()
        .setGroupState(GroupWords.of(group.summary().state()))
        .setGroupEpoch(group.generation())
        .setAssignmentEpoch(group.generation())
        .setAssignorName(group.assignor())
        .setMembers(group.members().stream().map(it -> replyFor((ConsumerMember) it)).toList());
  }

  private Member replyFor(ConsumerMember member) {
    return new Member()
        .setMemberId(member.id())
        .setMemberType(CONSUMER_MEMBER)
        .setInstanceId(member.identity().instanceId())
        .setRackId(member.rackId())
        .setMemberEpoch(member.holding().epoch())
        .setClientId(member.identity().clientId())
        .setClientHost(member.identity().host())
        .setSubscribedTopicNames(member.subscription().topics().stream().sorted().toList())
        .setSubscribedTopicRegex(member.subscription().pattern())
        .setAssignment(replyFor(member.holding().assigned()))
        .setTargetAssignment(replyFor(member.target()));
  }

  private Assignment replyFor(Set<PartitionId> partitions) {
    Assignment assignment = new Assignment();
    GroupWords.byTopic(partitions)
        .forEach(
            (topicId, indexes) -> {
              Topic topic = cluster.image().topic(topicId);
              if (topic != null) {
                assignment
                    .topicPartitions()
                    .add(
                        new TopicPartitions()
                            .setTopicId(TopicKey.toKafka(topicId))
                            .setTopicName(topic.name())
                            .setPartitions(indexes));
              }
            });
    return assignment;
  }
}
