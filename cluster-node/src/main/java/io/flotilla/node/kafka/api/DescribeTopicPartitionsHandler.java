package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.Cursor;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponsePartition;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Describes topics in the order of their names, a page of partitions at a time (KIP-966). */
final class DescribeTopicPartitionsHandler extends Handler<DescribeTopicPartitionsRequestData> {
  private static final int MAX_PARTITIONS_PER_PAGE = 2_000;

  private final Cluster cluster;
  private final Brokers brokers;

  DescribeTopicPartitionsHandler(Cluster cluster, Brokers brokers) {
    super(ApiKeys.DESCRIBE_TOPIC_PARTITIONS, DescribeTopicPartitionsRequestData.class, 0, 0);
    this.cluster = cluster;
    this.brokers = brokers;
  }

  @Override
  CompletableFuture<DescribeTopicPartitionsResponseData> answer(
      DescribeTopicPartitionsRequestData body, Request request) {
    MetadataImage image = cluster.image();
    Cursor start = new Cursor();
    if (body.cursor() != null) {
      start.setTopicName(body.cursor().topicName());
      start.setPartitionIndex(body.cursor().partitionIndex());
    }
    TreeSet<String> listed = new TreeSet<>();
    body.topics().forEach(topic -> listed.add(topic.name()));
    boolean cursorIsAstray =
        body.cursor() != null && !listed.isEmpty() && !listed.contains(start.topicName());
    if (cursorIsAstray || start.partitionIndex() < 0) {
      DescribeTopicPartitionsResponseData reply = new DescribeTopicPartitionsResponseData();
      listed.forEach(name -> reply.topics().add(refused(name, Errors.INVALID_REQUEST)));
      return completedFuture(reply);
    }
    Collection<String> names =
        listed.isEmpty()
            ? image.topicsFrom(start.topicName()).stream().map(Topic::name).toList()
            : listed.tailSet(start.topicName());
    int limit = Math.max(1, Math.min(body.responsePartitionLimit(), MAX_PARTITIONS_PER_PAGE));
    return completedFuture(page(image, names, start, limit));
  }

  private DescribeTopicPartitionsResponseData page(
      MetadataImage image, Collection<String> names, Cursor start, int limit) {
    DescribeTopicPartitionsResponseData reply = new DescribeTopicPartitionsResponseData();
    Set<Integer> liveIds = brokers.liveIds();
    int room = limit;
    for (String name : names) {
      if (room == 0) {
        return reply.setNextCursor(new Cursor().setTopicName(name));
      }
      Topic topic = image.topic(name);
      if (topic == null) {
        reply.topics().add(refused(name, Configs.missingTopic(name).error()));
        continue;
      }
      int count = topic.partitions().size();
      int from = name.equals(start.topicName()) ? Math.min(start.partitionIndex(), count) : 0;
      int to = Math.min(count, from + room);
      reply.topics().add(describe(topic, topic.partitions().subList(from, to), liveIds));
      room -= to - from;
      if (to < count) {
        return reply.setNextCursor(new Cursor().setTopicName(name).setPartitionIndex(to));
      }
    }
    return reply;
  }

  private DescribeTopicPartitionsResponseTopic describe(
      Topic topic, List<Partition> partitions, Set<Integer> liveIds) {
    return new DescribeTopicPartitionsResponseTopic()
        .setName(topic.name())
        .setTopicId(TopicKey.toKafka(topic.id()))
        .setIsInternal(topic.isInternal())
        .setTopicAuthorizedOperations(Operations.ON_TOPIC)
        .setPartitions(partitions.stream().map(it -> describe(it, liveIds)).toList());
  }

  private DescribeTopicPartitionsResponsePartition describe(
      Partition partition, Set<Integer> liveIds) {
    PartitionState state =
        PartitionState.of(partition, cluster.leadership(partition), liveIds, brokers);
    return new DescribeTopicPartitionsResponsePartition()
        .setPartitionIndex(partition.index())
        .setLeaderId(state.leader())
        .setLeaderEpoch(state.epoch())
        .setReplicaNodes(state.replicas())
        .setIsrNodes(state.inSync())
        .setOfflineReplicas(state.offline())
        .setEligibleLeaderReplicas(List.of())
        .setLastKnownElr(List.of());
  }

  private static DescribeTopicPartitionsResponseTopic refused(String name, Errors error) {
    return new DescribeTopicPartitionsResponseTopic().setName(name).setErrorCode(error.code());
  }
}
