package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.apache.kafka.common.internals.Topic.isInternal;

import io.flotilla.log.Leadership;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Client;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metadata.TopicNames;
import io.flotilla.node.outcome.Parts;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Tells a client the brokers and the leaders, and creates topics on their first use. */
final class MetadataHandler extends Handler<MetadataRequestData> {
  private static final int FIRST_VERSION_WITH_LISTENER_ERROR = 6;
  private static final int FIRST_VERSION_BY_ID = 12;
  private static final Duration CREATION_TIMEOUT = Duration.ofSeconds(2);

  /** Well within the 1.5 s after which Kafka's console producer hangs up. The creation goes on. */
  private static final long CREATION_WAIT_MILLIS = 700;

  /** Long enough for a tool to finish the questions that it asks on one connection. */
  private static final Duration DISMISSAL_DELAY = Duration.ofMillis(500);

  private final boolean createsTopics;
  private final Cluster cluster;
  private final Brokers brokers;
  private final Client client;

  MetadataHandler(Settings settings, Cluster cluster, Brokers brokers, Client client) {
    super(ApiKeys.METADATA, MetadataRequestData.class, 0, 13);
    this.createsTopics = settings.get(NodeSettings.AUTO_CREATE_TOPICS_ENABLE);
    this.cluster = cluster;
    this.brokers = brokers;
    this.client = client;
  }

  @Override
  CompletableFuture<MetadataResponseData> answer(MetadataRequestData body, Request request) {
    short version = request.version();
    if (body.topics() == null || (version == 0 && body.topics().isEmpty())) {
      Set<Integer> liveIds = brokers.liveIds();
      Stream<Topic> topics = cluster.image().topics().stream();
      return completedFuture(
          reply(body, topics.map(it -> describe(it, liveIds, version)).toList()));
    }
    Map<String, CompletableFuture<Errors>> creations = createMissing(body);
    // A description is large, so it is made only when it can be sent.
    return creations.isEmpty()
        ? completedFuture(lookUpAll(body, creations, version))
        : Parts.all(List.copyOf(creations.values()))
            .thenApplyAsync(done -> lookUpAll(body, creations, version), client.loop());
  }

  /** Waits briefly for each topic, which spares the client a warning and another round. */
  private Map<String, CompletableFuture<Errors>> createMissing(MetadataRequestData body) {
    if (!createsTopics || !body.allowAutoTopicCreation() || cluster.isCutOff()) {
      return Map.of();
    }
    return body.topics().stream()
        .filter(wanted -> !isById(wanted))
        .flatMap(wanted -> Stream.ofNullable(wanted.name()))
        .distinct()
        .filter(name -> cluster.image().topic(name) == null)
        .filter(name -> TopicNames.problemWith(name).isEmpty() && !isInternal(name))
        .collect(Collectors.toMap(name -> name, this::create));
  }

  /** Completes with what to answer if the topic is still missing. */
  private CompletableFuture<Errors> create(String name) {
    return cluster
        .createTopic(NewTopic.withDefaults(name), false, CREATION_TIMEOUT)
        .handle(
            (created, failure) -> {
              Errors error = failure == null ? Errors.NONE : Refusal.of(failure).error();
              return switch (error) {
                case NONE, REQUEST_TIMED_OUT, TOPIC_ALREADY_EXISTS ->
                    Errors.UNKNOWN_TOPIC_OR_PARTITION;
                default -> error;
              };
            })
        .completeOnTimeout(Errors.UNKNOWN_TOPIC_OR_PARTITION, CREATION_WAIT_MILLIS, MILLISECONDS);
  }

  private MetadataResponseData lookUpAll(
      MetadataRequestData body, Map<String, CompletableFuture<Errors>> creations, short version) {
    Set<Integer> liveIds = brokers.liveIds();
    Stream<MetadataRequestTopic> wanted = body.topics().stream().distinct();
    return reply(body, wanted.map(it -> lookUp(it, creations, liveIds, version)).toList());
  }

  private MetadataResponseTopic lookUp(
      MetadataRequestTopic wanted,
      Map<String, CompletableFuture<Errors>> creations,
      Set<Integer> liveIds,
      short version) {
    boolean byId = isById(wanted);
    String name = Objects.requireNonNullElse(wanted.name(), "");
    if (byId ? version < FIRST_VERSION_BY_ID : wanted.name() == null) {
      return refused(name, Errors.INVALID_REQUEST).setTopicId(wanted.topicId());
    }
    Topic topic = TopicKey.of(byId, name, wanted.topicId()).find(cluster.image());
    if (topic != null) {
      return describe(topic, liveIds, version);
    }
    if (byId) {
      return refused(null, Errors.UNKNOWN_TOPIC_ID).setTopicId(wanted.topicId());
    }
    CompletableFuture<Errors> creation = creations.get(name);
    return refused(name, creation == null ? Configs.missingTopic(name).error() : creation.join());
  }

  private static boolean isById(MetadataRequestTopic wanted) {
    return !wanted.topicId().equals(Uuid.ZERO_UUID);
  }

  private MetadataResponseTopic describe(Topic topic, Set<Integer> liveIds, short version) {
    MetadataResponseTopic described =
        new MetadataResponseTopic()
            .setName(topic.name())
            .setTopicId(TopicKey.toKafka(topic.id()))
            .setIsInternal(topic.isInternal());
    for (Partition partition : topic.partitions()) {
      PartitionState state =
          PartitionState.of(partition, cluster.leadership(partition), liveIds, brokers);
      boolean errorIsTooNew =
          state.error() == Errors.LISTENER_NOT_FOUND && version < FIRST_VERSION_WITH_LISTENER_ERROR;
      described
          .partitions()
          .add(
              new MetadataResponsePartition()
                  .setErrorCode(
                      (errorIsTooNew ? Errors.LEADER_NOT_AVAILABLE : state.error()).code())
                  .setPartitionIndex(partition.index())
                  .setLeaderId(state.leader())
                  .setLeaderEpoch(state.epoch())
                  .setReplicaNodes(state.replicas())
                  .setIsrNodes(state.inSync())
                  .setOfflineReplicas(state.offline()));
    }
    return described;
  }

  private static MetadataResponseTopic refused(@Nullable String name, Errors error) {
    return new MetadataResponseTopic().setName(name).setErrorCode(error.code());
  }

  private MetadataResponseData reply(MetadataRequestData body, List<MetadataResponseTopic> topics) {
    MetadataResponseData reply =
        new MetadataResponseData()
            .setClusterId(cluster.clusterId())
            .setControllerId(cluster.controllerId());
    for (Brokers.Broker broker : brokers.toAdvertise()) {
      reply
          .brokers()
          .add(
              new MetadataResponseBroker()
                  .setNodeId(broker.id())
                  .setHost(broker.host())
                  .setPort(broker.port()));
    }
    for (MetadataResponseTopic topic : topics) {
      if (body.includeTopicAuthorizedOperations()) {
        topic.setTopicAuthorizedOperations(Operations.ON_TOPIC);
      }
      reply.topics().add(topic);
    }
    if (body.includeClusterAuthorizedOperations()) {
      reply.setClusterAuthorizedOperations(Operations.ON_CLUSTER);
    }
    if (cluster.isCutOff() && (topics.isEmpty() || !topics.stream().allMatch(this::isServed))) {
      // A client keeps asking the node that it is connected to, however little that one knows.
      client.dismissAfter(DISMISSAL_DELAY);
    }
    return reply;
  }

  private boolean isServed(MetadataResponseTopic topic) {
    return topic.errorCode() == Errors.NONE.code()
        && topic.partitions().stream().allMatch(it -> it.leaderId() != Leadership.NO_LEADER);
  }
}
