package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.outcome.Parts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;

/** Deletes topics by name or by id. */
final class DeleteTopicsHandler extends Handler<DeleteTopicsRequestData> {
  private final Cluster cluster;

  DeleteTopicsHandler(Cluster cluster) {
    super(ApiKeys.DELETE_TOPICS, DeleteTopicsRequestData.class, 1, 6);
    this.cluster = cluster;
  }

  @Override
  CompletableFuture<DeleteTopicsResponseData> answer(
      DeleteTopicsRequestData body, Request request) {
    List<DeleteTopicState> wanted = new ArrayList<>(body.topics());
    body.topicNames().forEach(name -> wanted.add(new DeleteTopicState().setName(name)));
    Set<DeleteTopicState> repeated = repeated(wanted.stream());
    List<CompletableFuture<DeletableTopicResult>> results = new ArrayList<>();
    for (DeleteTopicState topic : new LinkedHashSet<>(wanted)) {
      CompletableFuture<TopicSummary> deletion =
          repeated.contains(topic)
              ? failedFuture(Refusal.invalidRequest("The topic is listed twice."))
              : delete(topic, boundedTimeout(body.timeoutMs()));
      results.add(
          deletion
              .thenApply(DeleteTopicsHandler::deleted)
              .exceptionally(failure -> refused(topic, failure)));
    }
    return Parts.all(results)
        .thenApply(
            topics -> {
              DeleteTopicsResponseData reply = new DeleteTopicsResponseData();
              reply.responses().addAll(topics);
              return reply;
            });
  }

  private CompletableFuture<TopicSummary> delete(DeleteTopicState topic, Duration timeout) {
    boolean byId = !topic.topicId().equals(Uuid.ZERO_UUID);
    if (byId == (topic.name() != null)) {
      return failedFuture(Refusal.invalidRequest("Give either the topic's name or its id."));
    }
    return byId
        ? cluster.deleteTopic(TopicKey.fromKafka(topic.topicId()), false, timeout)
        : cluster.deleteTopic(topic.name(), false, timeout);
  }

  private static DeletableTopicResult deleted(TopicSummary topic) {
    return new DeletableTopicResult()
        .setName(topic.name())
        .setTopicId(TopicKey.toKafka(topic.id()));
  }

  private static DeletableTopicResult refused(DeleteTopicState topic, Throwable failure) {
    Refusal refusal = Refusal.of(failure);
    return new DeletableTopicResult()
        .setName(topic.name())
        .setTopicId(topic.topicId())
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }
}
