package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.outcome.Parts;
import io.flotilla.node.settings.SettingValue;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.settings.TopicSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicConfigs;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Creates topics, each with its own outcome. */
final class CreateTopicsHandler extends Handler<CreateTopicsRequestData> {
  private final Settings settings;
  private final Cluster cluster;

  CreateTopicsHandler(Settings settings, Cluster cluster) {
    super(ApiKeys.CREATE_TOPICS, CreateTopicsRequestData.class, 2, 7);
    this.settings = settings;
    this.cluster = cluster;
  }

  @Override
  CompletableFuture<CreateTopicsResponseData> answer(
      CreateTopicsRequestData body, Request request) {
    Set<String> repeated = repeated(body.topics().stream().map(CreatableTopic::name));
    Map<String, CompletableFuture<CreatableTopicResult>> results = new LinkedHashMap<>();
    for (CreatableTopic topic : body.topics()) {
      CompletableFuture<CreatableTopicResult> result =
          repeated.contains(topic.name())
              ? failedFuture(Refusal.invalidRequest("The topic is listed twice."))
              : Parts.attempt(() -> create(topic, body));
      results.put(topic.name(), result.exceptionally(failure -> refused(topic, failure)));
    }
    return Parts.all(List.copyOf(results.values()))
        .thenApply(
            topics -> {
              CreateTopicsResponseData reply = new CreateTopicsResponseData();
              reply.topics().addAll(topics);
              return reply;
            });
  }

  private CompletableFuture<CreatableTopicResult> create(
      CreatableTopic wanted, CreateTopicsRequestData body) {
    Map<String, @Nullable String> given = new HashMap<>();
    wanted.configs().forEach(config -> given.put(config.name(), config.value()));
    NewTopic topic =
        new NewTopic(
            wanted.name(),
            wanted.numPartitions(),
            wanted.replicationFactor(),
            assignments(wanted),
            TopicSettings.validate(given));
    return cluster
        .createTopic(topic, body.validateOnly(), boundedTimeout(body.timeoutMs()))
        .thenApply(created -> created(created, topic.settings()));
  }

  private static List<List<Integer>> assignments(CreatableTopic topic) {
    List<List<Integer>> assignments = new ArrayList<>();
    for (int index = 0; index < topic.assignments().size(); index++) {
      CreatableReplicaAssignment assignment = topic.assignments().find(index);
      if (assignment == null) {
        throw new Refusal(
            Errors.INVALID_REPLICA_ASSIGNMENT,
            "Assigned partitions must count up from 0, but " + index + " is missing.");
      }
      assignments.add(assignment.brokerIds());
    }
    return assignments;
  }

  private CreatableTopicResult created(TopicSummary topic, Map<String, String> ownSettings) {
    List<CreatableTopicConfigs> configs = new ArrayList<>();
    for (SettingValue value :
        TopicSettings.of(settings, ownSettings, topic.replicationFactor()).describe()) {
      configs.add(
          new CreatableTopicConfigs()
              .setName(value.name())
              .setValue(value.value())
              .setConfigSource(Configs.sourceId(value.source())));
    }
    return new CreatableTopicResult()
        .setName(topic.name())
        .setTopicId(TopicKey.toKafka(topic.id()))
        .setErrorMessage(null)
        .setNumPartitions(topic.partitionCount())
        .setReplicationFactor((short) topic.replicationFactor())
        .setConfigs(configs);
  }

  private static CreatableTopicResult refused(CreatableTopic topic, Throwable failure) {
    Refusal refusal = Refusal.of(failure);
    return new CreatableTopicResult()
        .setName(topic.name())
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }
}
