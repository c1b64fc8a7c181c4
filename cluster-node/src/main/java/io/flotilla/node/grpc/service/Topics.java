package io.flotilla.node.grpc.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.log.Leadership;
import io.flotilla.log.Member;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metadata.TopicNames;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.settings.TopicSettings;
import io.flotilla.v1.AdminProto;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.CommonProto.PartitionRef;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Finds the topics and partitions that a request names. Safe to use from any thread. */
final class Topics {
  private static final Duration CREATION_TIMEOUT = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final boolean createsTopics;

  Topics(Backend backend) {
    cluster = backend.cluster();
    createsTopics = backend.settings().get(NodeSettings.AUTO_CREATE_TOPICS_ENABLE);
  }

  Topic named(String name) {
    Topic topic = cluster.image().topic(name);
    if (topic == null) {
      throw TopicNames.problemWith(name)
          .map(Refusal::invalid)
          .orElseGet(() -> unknown("Topic '" + name + "' does not exist."));
    }
    return topic;
  }

  /** The topic, which is created first if it is missing and the node's settings allow that. */
  CompletableFuture<Topic> atFirstUse(String name) {
    if (!createsTopics || cluster.image().topic(name) != null) {
      return completedFuture(named(name));
    }
    return cluster
        .createTopic(NewTopic.withDefaults(name), false, CREATION_TIMEOUT)
        .handle(
            (created, cause) -> {
              if (cause == null || cluster.image().topic(name) != null) {
                return named(name);
              }
              // Whatever becomes of the topic, nothing was written to it.
              Failure failure = Refusal.of(cause).failure();
              throw failure.getRetriable() || failure.getReason() == Failure.Reason.TOPIC_EXISTS
                  ? Refusal.of(Failure.Reason.UNAVAILABLE, failure.getMessage())
                  : new Refusal(failure);
            });
  }

  /** The topic of a partition that exists. */
  Topic of(PartitionRef ref) {
    Topic topic = named(ref.getTopic());
    if (!ref.getTopicId().isEmpty() && !ref.getTopicId().equals(topic.id().toString())) {
      throw unknown("Topic '" + topic.name() + "' was deleted, and another has its name now.");
    }
    if (topic.partition(ref.getPartition()) == null) {
      throw unknown("Topic '%s' has no partition %d.".formatted(topic.name(), ref.getPartition()));
    }
    return topic;
  }

  PartitionId idOf(PartitionRef ref) {
    return new PartitionId(of(ref).id(), ref.getPartition());
  }

  /** Nothing if the topic has been deleted. */
  Stream<PartitionRef> refOf(PartitionId id) {
    return Stream.ofNullable(cluster.image().topic(id.topicId()))
        .map(topic -> refOf(topic, id.index()));
  }

  static PartitionRef refOf(Topic topic, int index) {
    return PartitionRef.newBuilder()
        .setTopic(topic.name())
        .setPartition(index)
        .setTopicId(topic.id().toString())
        .build();
  }

  /** A partition that this node leads. */
  LedPartition led(PartitionRef ref) {
    return LedPartition.find(cluster, of(ref), ref.getPartition(), LedPartition.ANY_EPOCH);
  }

  /** The node to ask about a partition. If that has no leader it is this one, which will say so. */
  int leaderOf(PartitionRef ref) {
    Topic topic = cluster.image().topic(ref.getTopic());
    Partition partition = topic == null ? null : topic.partition(ref.getPartition());
    Leadership leadership = partition == null ? Leadership.UNKNOWN : cluster.leadership(partition);
    return leadership.hasLeader() ? leadership.leader() : cluster.nodeId();
  }

  AdminProto.Topic describe(Topic topic) {
    TopicSettings settings = cluster.settings(topic);
    AdminProto.Topic.Builder described =
        AdminProto.Topic.newBuilder()
            .setName(topic.name())
            .setId(topic.id().toString())
            .setInternal(topic.isInternal())
            .setMinInSync(settings.minInSync())
            .setMaxMessageBytes(settings.maxMessageBytes());
    for (Partition partition : topic.partitions()) {
      Leadership leadership = cluster.leadership(partition);
      List<Integer> replicas = partition.replicas().stream().map(Member::nodeId).toList();
      AdminProto.Partition.Builder row =
          AdminProto.Partition.newBuilder()
              .setIndex(partition.index())
              .setLeaderEpoch(leadership.epoch())
              .addAllReplicas(replicas)
              .addAllInSync(replicas.stream().filter(leadership.inSync()::contains).toList());
      described.addPartitions(leadership.hasLeader() ? row.setLeader(leadership.leader()) : row);
    }
    return described.build();
  }

  private static Refusal unknown(String sentence) {
    return Refusal.of(Failure.Reason.UNKNOWN_TOPIC, sentence);
  }
}
