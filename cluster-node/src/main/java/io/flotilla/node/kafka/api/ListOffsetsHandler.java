package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.apache.kafka.common.requests.ListOffsetsRequest.EARLIEST_LOCAL_TIMESTAMP;
import static org.apache.kafka.common.requests.ListOffsetsRequest.EARLIEST_PENDING_UPLOAD_TIMESTAMP;
import static org.apache.kafka.common.requests.ListOffsetsRequest.EARLIEST_TIMESTAMP;
import static org.apache.kafka.common.requests.ListOffsetsRequest.LATEST_TIERED_TIMESTAMP;
import static org.apache.kafka.common.requests.ListOffsetsRequest.LATEST_TIMESTAMP;
import static org.apache.kafka.common.requests.ListOffsetsRequest.MAX_TIMESTAMP;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.outcome.Parts;
import io.flotilla.node.partition.FoundOffset;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.OffsetLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Finds an offset by time, or by one of the negative timestamps that stand for a place. */
final class ListOffsetsHandler extends Handler<ListOffsetsRequestData> {
  private static final int FIRST_VERSION_WITH_EPOCH = 4;
  private static final Map<Long, Integer> FIRST_VERSION_OF_PLACE =
      Map.of(
          LATEST_TIMESTAMP, 1,
          EARLIEST_TIMESTAMP, 1,
          MAX_TIMESTAMP, 7,
          EARLIEST_LOCAL_TIMESTAMP, 8,
          LATEST_TIERED_TIMESTAMP, 9,
          EARLIEST_PENDING_UPLOAD_TIMESTAMP, 11);

  private final Cluster cluster;
  private final OffsetLookup offsets;

  ListOffsetsHandler(Cluster cluster, OffsetLookup offsets) {
    super(ApiKeys.LIST_OFFSETS, ListOffsetsRequestData.class, 1, 11);
    this.cluster = cluster;
    this.offsets = offsets;
  }

  @Override
  CompletableFuture<ListOffsetsResponseData> answer(ListOffsetsRequestData body, Request request) {
    Set<TopicPartition> repeated =
        repeated(
            body.topics().stream()
                .flatMap(topic -> topic.partitions().stream().map(part -> key(topic, part))));
    return Parts.all(
            body.topics().stream().map(it -> answer(it, repeated, request.version())).toList())
        .thenApply(new ListOffsetsResponseData()::setTopics);
  }

  private CompletableFuture<ListOffsetsTopicResponse> answer(
      ListOffsetsTopic wanted, Set<TopicPartition> repeated, short version) {
    Topic topic = cluster.image().topic(wanted.name());
    List<CompletableFuture<ListOffsetsPartitionResponse>> results = new ArrayList<>();
    for (ListOffsetsPartition part : wanted.partitions()) {
      CompletableFuture<FoundOffset> lookup =
          repeated.contains(key(wanted, part))
              ? failedFuture(Refusal.invalidRequest("The partition is listed twice."))
              : Parts.attempt(() -> find(topic, part, version));
      results.add(lookup.handle((found, failure) -> result(part, found, failure, version)));
    }
    return Parts.all(results)
        .thenApply(new ListOffsetsTopicResponse().setName(wanted.name())::setPartitions);
  }

  private CompletableFuture<FoundOffset> find(
      @Nullable Topic topic, ListOffsetsPartition wanted, short version) {
    long timestamp = wanted.timestamp();
    if (timestamp < 0 && version < FIRST_VERSION_OF_PLACE.getOrDefault(timestamp, version + 1)) {
      throw new Refusal(Errors.UNSUPPORTED_VERSION, null);
    }
    LedPartition partition =
        LedPartition.find(cluster, topic, wanted.partitionIndex(), wanted.currentLeaderEpoch());
    if (timestamp >= 0) {
      return offsets.atTimestamp(partition, timestamp);
    }
    if (timestamp == LATEST_TIMESTAMP) {
      return offsets.latest(partition);
    }
    if (timestamp == EARLIEST_TIMESTAMP || timestamp == EARLIEST_LOCAL_TIMESTAMP) {
      return offsets.earliest(partition);
    }
    // The two places that remain are in tiered storage, where no record ever is.
    return timestamp == MAX_TIMESTAMP
        ? offsets.atMaxTimestamp(partition)
        : completedFuture(FoundOffset.NONE);
  }

  private static ListOffsetsPartitionResponse result(
      ListOffsetsPartition wanted, FoundOffset found, @Nullable Throwable failure, short version) {
    ListOffsetsPartitionResponse result =
        new ListOffsetsPartitionResponse().setPartitionIndex(wanted.partitionIndex());
    return failure != null
        ? result.setErrorCode(Refusal.of(failure).code())
        : result
            .setOffset(found.offset())
            .setTimestamp(found.timestampMillis())
            .setLeaderEpoch(version >= FIRST_VERSION_WITH_EPOCH ? found.leaderEpoch() : -1);
  }

  private static TopicPartition key(ListOffsetsTopic topic, ListOffsetsPartition partition) {
    return new TopicPartition(topic.name(), partition.partitionIndex());
  }
}
