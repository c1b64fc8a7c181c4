package io.flotilla.node.grpc.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.grpc.call.Futures;
import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.grpc.call.Relay;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.SettingsChange;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.RecordDeletion;
import io.flotilla.node.settings.SettingValue;
import io.flotilla.v1.AdminProto;
import io.flotilla.v1.AdminProto.AddPartitionsRequest;
import io.flotilla.v1.AdminProto.AddPartitionsResponse;
import io.flotilla.v1.AdminProto.AlterSettingsRequest;
import io.flotilla.v1.AdminProto.AlterSettingsResponse;
import io.flotilla.v1.AdminProto.CreateTopicRequest;
import io.flotilla.v1.AdminProto.CreateTopicResponse;
import io.flotilla.v1.AdminProto.DeleteRecordsRequest;
import io.flotilla.v1.AdminProto.DeleteRecordsResponse;
import io.flotilla.v1.AdminProto.DeleteTopicRequest;
import io.flotilla.v1.AdminProto.DeleteTopicResponse;
import io.flotilla.v1.AdminProto.GetSettingsRequest;
import io.flotilla.v1.AdminProto.GetSettingsResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Changes topics, and reads settings. Safe to use from any thread. */
final class TopicAdmin {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final Backend backend;
  private final Cluster cluster;
  private final Topics topics;
  private final Relay.Route<DeleteRecordsRequest, DeleteRecordsResponse> deletions;
  private final Relay.Route<GetSettingsRequest, GetSettingsResponse> settings;

  TopicAdmin(Backend backend, Topics topics, Relay relay) {
    this.backend = backend;
    this.cluster = backend.cluster();
    this.topics = topics;
    deletions =
        relay.route(
            DeleteRecordsRequest.getDefaultInstance(),
            DeleteRecordsResponse.getDefaultInstance(),
            this::deleteRecordsHere);
    settings =
        relay.route(
            GetSettingsRequest.getDefaultInstance(),
            GetSettingsResponse.getDefaultInstance(),
            this::settingsHere);
  }

  CompletableFuture<CreateTopicResponse> createTopic(CreateTopicRequest request) {
    NewTopic topic =
        new NewTopic(
            request.getTopic(),
            request.hasPartitions() ? request.getPartitions() : NewTopic.DEFAULT,
            request.hasReplicas() ? request.getReplicas() : NewTopic.DEFAULT,
            List.of(),
            request.getSettingsMap());
    return describe(cluster.createTopic(topic, false, TIMEOUT))
        .thenApply(created -> CreateTopicResponse.newBuilder().setTopic(created).build());
  }

  CompletableFuture<AddPartitionsResponse> addPartitions(AddPartitionsRequest request) {
    return describe(
            cluster.addPartitions(
                request.getTopic(), request.getTotal(), List.of(), false, TIMEOUT))
        .thenApply(grown -> AddPartitionsResponse.newBuilder().setTopic(grown).build());
  }

  CompletableFuture<DeleteTopicResponse> deleteTopic(DeleteTopicRequest request) {
    return cluster
        .deleteTopic(request.getTopic(), false, TIMEOUT)
        .thenApply(deleted -> DeleteTopicResponse.getDefaultInstance());
  }

  CompletableFuture<DeleteRecordsResponse> deleteRecords(DeleteRecordsRequest request) {
    if (request.getBeforeOffset() < 0) {
      throw Refusal.invalid("An offset cannot be negative.");
    }
    return Futures.persist(
        backend.threads().worker(),
        () -> deletions.ask(topics.leaderOf(request.getPartition()), request));
  }

  CompletableFuture<GetSettingsResponse> getSettings(GetSettingsRequest request) {
    if (request.hasNode() && cluster.image().node(request.getNode()) == null) {
      throw Refusal.invalid("The cluster has no node " + request.getNode() + ".");
    }
    return settings.ask(request.hasNode() ? request.getNode() : cluster.nodeId(), request);
  }

  CompletableFuture<AlterSettingsResponse> alterSettings(AlterSettingsRequest request) {
    SettingsChange change =
        SettingsChange.update(request.getSetMap(), Set.copyOf(request.getRemoveList()));
    return cluster
        .alterSettings(request.getTopic(), change, false, TIMEOUT)
        .thenApply(altered -> AlterSettingsResponse.getDefaultInstance());
  }

  private CompletableFuture<AdminProto.Topic> describe(CompletableFuture<TopicSummary> change) {
    return change.thenApplyAsync(
        changed -> topics.describe(topics.named(changed.name())), backend.threads().worker());
  }

  private CompletableFuture<DeleteRecordsResponse> deleteRecordsHere(DeleteRecordsRequest request) {
    LedPartition partition = topics.led(request.getPartition());
    LedPartition.refuseIfInternal(partition.topic());
    return RecordDeletion.before(
            request.getBeforeOffset(), partition, cluster.settings(partition.topic()), TIMEOUT)
        .thenApply(start -> DeleteRecordsResponse.newBuilder().setStartOffset(start).build());
  }

  private CompletableFuture<GetSettingsResponse> settingsHere(GetSettingsRequest request) {
    List<SettingValue> values =
        request.hasTopic()
            ? cluster.settings(topics.named(request.getTopic())).describe()
            : backend.settings().describe();
    return completedFuture(
        GetSettingsResponse.newBuilder()
            .addAllSettings(values.stream().map(TopicAdmin::describe).toList())
            .build());
  }

  private static AdminProto.Setting describe(SettingValue value) {
    AdminProto.Setting.Builder setting =
        AdminProto.Setting.newBuilder()
            .setName(value.name())
            .setSource(
                switch (value.source()) {
                  case DEFAULT -> AdminProto.Setting.Source.DEFAULT;
                  case NODE -> AdminProto.Setting.Source.NODE;
                  case TOPIC -> AdminProto.Setting.Source.TOPIC;
                });
    return (value.value() == null ? setting : setting.setValue(value.value())).build();
  }
}
