package io.flotilla.node.kafka.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.CommittedOffset;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.outcome.Parts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseGroup;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartition;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartitions;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopic;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopics;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Gives the committed offsets of groups. The older versions are put in the form of the newer. */
final class OffsetFetchHandler extends Handler<OffsetFetchRequestData> {
  private static final int FIRST_VERSION_WITH_GROUP_ERROR = 2;
  private static final int FIRST_VERSION_WITH_MANY_GROUPS = 8;
  private static final int FIRST_VERSION_BY_ID = 10;
  private static final CommittedOffset NO_OFFSET = new CommittedOffset(-1, -1, "");

  private final Cluster cluster;
  private final Groups groups;

  OffsetFetchHandler(Cluster cluster, Groups groups) {
    super(ApiKeys.OFFSET_FETCH, OffsetFetchRequestData.class, 1, 10);
    this.cluster = cluster;
    this.groups = groups;
  }

  @Override
  CompletableFuture<OffsetFetchResponseData> answer(OffsetFetchRequestData body, Request request) {
    short version = request.version();
    if (version < FIRST_VERSION_WITH_MANY_GROUPS) {
      return fetch(groupOf(body), version).thenApply(OffsetFetchHandler::inOldForm);
    }
    // A reply may be large, so naming a group many times must not multiply it.
    Set<String> seen = new HashSet<>();
    return Parts.all(
            body.groups().stream()
                .filter(it -> seen.add(it.groupId()))
                .map(it -> fetch(it, version))
                .toList())
        .thenApply(new OffsetFetchResponseData()::setGroups);
  }

  private CompletableFuture<OffsetFetchResponseGroup> fetch(
      OffsetFetchRequestGroup wanted, short version) {
    boolean byId = version >= FIRST_VERSION_BY_ID;
    String groupId = wanted.groupId();
    Claim claim = new Claim(requireNonNullElse(wanted.memberId(), ""), null, wanted.memberEpoch());
    MetadataImage image = cluster.image();
    OffsetFetchResponseGroup reply = new OffsetFetchResponseGroup().setGroupId(groupId);
    return groups
        .offsets(groupId, claim, wanted.topics() == null ? null : partitionsOf(wanted, byId, image))
        // A new coordinator may have learnt of a topic only during the call.
        .thenCompose(
            found ->
                cluster.image().endOffset() == image.endOffset()
                    ? completedFuture(found)
                    : groups.offsets(groupId, claim, null))
        .thenApply(
            found ->
                reply.setTopics(
                    wanted.topics() == null
                        ? allOf(found)
                        : eachOf(wanted, byId, found, Errors.NONE)))
        .exceptionally(
            failure -> {
              Errors error = Refusal.of(failure).error();
              return version >= FIRST_VERSION_WITH_GROUP_ERROR
                  ? reply.setErrorCode(error.code())
                  : reply.setTopics(eachOf(wanted, byId, Map.of(), error));
            });
  }

  private static Set<PartitionId> partitionsOf(
      OffsetFetchRequestGroup wanted, boolean byId, MetadataImage image) {
    Set<PartitionId> partitions = new HashSet<>();
    for (OffsetFetchRequestTopics named : wanted.topics()) {
      Topic topic = TopicKey.of(byId, named.name(), named.topicId()).find(image);
      if (topic != null) {
        named
            .partitionIndexes()
            .forEach(index -> partitions.add(new PartitionId(topic.id(), index)));
      }
    }
    return partitions;
  }

  private List<OffsetFetchResponseTopics> eachOf(
      OffsetFetchRequestGroup wanted,
      boolean byId,
      Map<PartitionId, CommittedOffset> found,
      Errors error) {
    List<OffsetFetchResponseTopics> topics = new ArrayList<>();

    Set<PartitionId> sent = new HashSet<>();
    for (OffsetFetchRequestTopics named : wanted.topics()) {
      Topic topic = TopicKey.of(byId, named.name(), named.topicId()).find(cluster.image());
      OffsetFetchResponseTopics reply =
          new OffsetFetchResponseTopics().setName(named.name()).setTopicId(named.topicId());
      for (int index : named.partitionIndexes()) {
        if (topic == null) {
          reply
              .partitions()
              .add(replyFor(index, NO_OFFSET, byId ? Errors.UNKNOWN_TOPIC_ID : error));
        } else if (sent.add(new PartitionId(topic.id(), index))) {
          reply
              .partitions()
              .add(
                  replyFor(
                      index,
                      found.getOrDefault(new PartitionId(topic.id(), index), NO_OFFSET),
                      error));
        }
      }
      topics.add(reply);
    }
    return topics;
  }

  private List<OffsetFetchResponseTopics> allOf(Map<PartitionId, CommittedOffset> found) {
    List<OffsetFetchResponseTopics> topics = new ArrayList<>();
    GroupWords.byTopic(found.keySet())
        .forEach(
            (topicId, indexes) -> {
              Topic topic = cluster.image().topic(topicId);
              if (topic != null) {
                topics.add(
                    new OffsetFetchResponseTopics()
                        .setName(topic.name())
                        .setTopicId(TopicKey.toKafka(topicId))
                        .setPartitions(
                            indexes.stream()
                                .map(
                                    it ->
                                        replyFor(
                                            it,
                                            requireNonNull(found.get(new PartitionId(topicId, it))),
                                            Errors.NONE))
                                .toList()));
              }
            });
    return topics;
  }

  private static OffsetFetchResponsePartitions replyFor(
      int index, CommittedOffset offset, Errors error) {
    return new OffsetFetchResponsePartitions()
        .setPartitionIndex(index)
        .setCommittedOffset(offset.offset())
        .setCommittedLeaderEpoch(offset.leaderEpoch())
        .setMetadata(offset.metadata())
        .setErrorCode(error.code());
  }

  private static OffsetFetchRequestGroup groupOf(OffsetFetchRequestData old) {
    return new OffsetFetchRequestGroup()
        .setGroupId(old.groupId())
        .setTopics(
            old.topics() == null
                ? null
                : old.topics().stream()
                    .map(
                        it ->
                            new OffsetFetchRequestTopics()
                                .setName(it.name())
                                .setPartitionIndexes(it.partitionIndexes()))
                    .toList());
  }

  private static OffsetFetchResponseData inOldForm(OffsetFetchResponseGroup group) {
    OffsetFetchResponseData reply = new OffsetFetchResponseData().setErrorCode(group.errorCode());
    for (OffsetFetchResponseTopics topic : group.topics()) {
      List<OffsetFetchResponsePartition> partitions =
          topic.partitions().stream()
              .map(
                  it ->
                      new OffsetFetchResponsePartition()
                          .setPartitionIndex(it.partitionIndex())
                          .setCommittedOffset(it.committedOffset())
                          .setCommittedLeaderEpoch(it.committedLeaderEpoch())
                          .setMetadata(it.metadata())
                          .setErrorCode(it.errorCode()))
              .toList();
      reply
          .topics()
          .add(new OffsetFetchResponseTopic().setName(topic.name()).setPartitions(partitions));
    }
    return reply;
  }
}
