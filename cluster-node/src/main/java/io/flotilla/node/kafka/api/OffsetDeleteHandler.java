package io.flotilla.node.kafka.api;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.MetadataImage;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestPartition;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestTopic;
import org.apache.kafka.common.message.OffsetDeleteResponseData;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponsePartition;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Removes a group's offsets for topics that it does not subscribe to. */
final class OffsetDeleteHandler extends Handler<OffsetDeleteRequestData> {
  private final Cluster cluster;
  private final Groups groups;

  OffsetDeleteHandler(Cluster cluster, Groups groups) {
    super(ApiKeys.OFFSET_DELETE, OffsetDeleteRequestData.class, 0, 0);
    this.cluster = cluster;
    this.groups = groups;
  }

  @Override
  CompletableFuture<OffsetDeleteResponseData> answer(
      OffsetDeleteRequestData body, Request request) {
    MetadataImage image = cluster.image();
    Set<PartitionId> partitions = new HashSet<>();
    for (OffsetDeleteRequestTopic topic : body.topics()) {
      topic.partitions().forEach(it -> find(image, topic, it).ifPresent(partitions::add));
    }
    return groups
        .deleteOffsets(body.groupId(), partitions)
        .thenApply(refusals -> replyFor(body, image, refusals))
        .exceptionally(
            failure -> new OffsetDeleteResponseData().setErrorCode(Refusal.of(failure).code()));
  }

  private static Optional<PartitionId> find(
      MetadataImage image, OffsetDeleteRequestTopic topic, OffsetDeleteRequestPartition partition) {
    return Optional.ofNullable(image.topic(topic.name()))
        .map(it -> new PartitionId(it.id(), partition.partitionIndex()))
        .filter(it -> it.findIn(image) != null);
  }

  private static OffsetDeleteResponseData replyFor(
      OffsetDeleteRequestData body,
      MetadataImage image,
      Map<PartitionId, GroupException> refusals) {
    OffsetDeleteResponseData reply = new OffsetDeleteResponseData();
    for (OffsetDeleteRequestTopic topic : body.topics()) {
      OffsetDeleteResponseTopic outcome = new OffsetDeleteResponseTopic().setName(topic.name());
      for (OffsetDeleteRequestPartition partition :
          topic.partitions().stream().distinct().toList()) {
        short code =
            find(image, topic, partition)
                .map(it -> Refusal.codeOf(refusals.get(it)))
                .orElse(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        outcome
            .partitions()
            .add(
                new OffsetDeleteResponsePartition()
                    .setPartitionIndex(partition.partitionIndex())
                    .setErrorCode(code));
      }
      reply.topics().add(outcome);
    }
    return reply;
  }
}
