package io.flotilla.node.kafka.api;

import static java.util.Objects.requireNonNullElse;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.Commit;
import io.flotilla.node.groups.CommittedOffset;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponsePartition;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Stores a group's offsets, and answers once they are durable. */
final class OffsetCommitHandler extends Handler<OffsetCommitRequestData> {
  private static final int FIRST_VERSION_WITH_UNKNOWN_GROUP = 9;
  private static final int FIRST_VERSION_BY_ID = 10;

  private final Cluster cluster;
  private final Groups groups;

  OffsetCommitHandler(Cluster cluster, Groups groups) {
    super(ApiKeys.OFFSET_COMMIT, OffsetCommitRequestData.class, 2, 10);
    this.cluster = cluster;
    this.groups = groups;
  }

  @Override
  CompletableFuture<OffsetCommitResponseData> answer(
      OffsetCommitRequestData body, Request request) {
    short version = request.version();
    MetadataImage image = cluster.image();
    Map<PartitionId, CommittedOffset> offsets = new HashMap<>();
    for (OffsetCommitRequestTopic wanted : body.topics()) {
      Topic topic = keyOf(wanted, version).find(image);
      if (topic != null) {
        wanted
            .partitions()
            .forEach(
                it -> offsets.put(new PartitionId(topic.id(), it.partitionIndex()), offsetOf(it)));
      }
    }
    Claim claim =
        new Claim(body.memberId(), body.groupInstanceId(), body.generationIdOrMemberEpoch());
    return groups
        .commit(body.groupId(), new Commit(claim, offsets, body.retentionTimeMs()))
        .handle(
            (refusals, failure) -> {
              Function<PartitionId, Short> outcome;
              if (failure == null) {
                outcome = partition -> Refusal.codeOf(refusals.get(partition));
              } else {
                short code = failed(failure, version).code();
                outcome = partition -> code;
              }
              return new OffsetCommitResponseData()
                  .setTopics(
                      body.topics().stream()
                          .map(it -> replyFor(it, version, image, outcome))
                          .toList());
            });
  }

  private static TopicKey keyOf(OffsetCommitRequestTopic wanted, short version) {
    return TopicKey.of(version >= FIRST_VERSION_BY_ID, wanted.name(), wanted.topicId());
  }

  private static CommittedOffset offsetOf(OffsetCommitRequestPartition partition) {
    return new CommittedOffset(
        partition.committedOffset(),
        partition.committedLeaderEpoch(),
        requireNonNullElse(partition.committedMetadata(), ""));
  }

  private static Errors failed(Throwable failure, short version) {
    Errors error = Refusal.of(failure).error();
    return error == Errors.GROUP_ID_NOT_FOUND && version < FIRST_VERSION_WITH_UNKNOWN_GROUP
        ? Errors.ILLEGAL_GENERATION
        : error;
  }

  private static OffsetCommitResponseTopic replyFor(
      OffsetCommitRequestTopic wanted,
      short version,
      MetadataImage image,
      Function<PartitionId, Short> outcome) {
    TopicKey key = keyOf(wanted, version);
    Topic topic = key.find(image);
    Errors missing = key.byId() ? Errors.UNKNOWN_TOPIC_ID : Errors.UNKNOWN_TOPIC_OR_PARTITION;
    OffsetCommitResponseTopic reply =
        new OffsetCommitResponseTopic().setName(key.name()).setTopicId(key.id());
    for (OffsetCommitRequestPartition partition : wanted.partitions()) {
      int index = partition.partitionIndex();
      short code =
          topic == null ? missing.code() : outcome.apply(new PartitionId(topic.id(), index));
      reply
          .partitions()
          .add(new OffsetCommitResponsePartition().setPartitionIndex(index).setErrorCode(code));
    }
    return reply;
  }
}
