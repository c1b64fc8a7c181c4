package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.outcome.Parts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsAssignment;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;

/** Adds partitions to topics. */
final class CreatePartitionsHandler extends Handler<CreatePartitionsRequestData> {
  private final Cluster cluster;

  CreatePartitionsHandler(Cluster cluster) {
    super(ApiKeys.CREATE_PARTITIONS, CreatePartitionsRequestData.class, 0, 3);
    this.cluster = cluster;
  }

  @Override
  CompletableFuture<CreatePartitionsResponseData> answer(
      CreatePartitionsRequestData body, Request request) {
    Set<String> repeated = repeated(body.topics().stream().map(CreatePartitionsTopic::name));
    Map<String, CompletableFuture<CreatePartitionsTopicResult>> results = new LinkedHashMap<>();
    for (CreatePartitionsTopic topic : body.topics()) {
      CompletableFuture<TopicSummary> growth =
          repeated.contains(topic.name())
              ? failedFuture(Refusal.invalidRequest("The topic is listed twice."))
              : grow(topic, body);
      results.put(topic.name(), growth.handle((grown, failure) -> result(topic, failure)));
    }
    return Parts.all(List.copyOf(results.values()))
        .thenApply(new CreatePartitionsResponseData()::setResults);
  }

  private CompletableFuture<TopicSummary> grow(
      CreatePartitionsTopic topic, CreatePartitionsRequestData body) {
    List<List<Integer>> assignments =
        topic.assignments() == null
            ? List.of()
            : topic.assignments().stream().map(CreatePartitionsAssignment::brokerIds).toList();
    return cluster.addPartitions(
        topic.name(),
        topic.count(),
        assignments,
        body.validateOnly(),
        boundedTimeout(body.timeoutMs()));
  }

  private static CreatePartitionsTopicResult result(
      CreatePartitionsTopic topic, @Nullable Throwable failure) {
    CreatePartitionsTopicResult result = new CreatePartitionsTopicResult().setName(topic.name());
    if (failure != null) {
      Refusal refusal = Refusal.of(failure);
      result.setErrorCode(refusal.code()).setErrorMessage(refusal.getMessage());
    }
    return result;
  }
}
