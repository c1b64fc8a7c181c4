package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.log.EpochEnd;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.PartitionException;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.EpochEndOffset;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.OffsetForLeaderTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;

/** Tells a consumer where an epoch ended, so that it can check its position (KIP-320). */
final class OffsetForLeaderEpochHandler extends Handler<OffsetForLeaderEpochRequestData> {
  private final Cluster cluster;

  OffsetForLeaderEpochHandler(Cluster cluster) {
    super(ApiKeys.OFFSET_FOR_LEADER_EPOCH, OffsetForLeaderEpochRequestData.class, 2, 4);
    this.cluster = cluster;
  }

  @Override
  CompletableFuture<OffsetForLeaderEpochResponseData> answer(
      OffsetForLeaderEpochRequestData body, Request request) {
    OffsetForLeaderEpochResponseData reply = new OffsetForLeaderEpochResponseData();
    MetadataImage image = cluster.image();
    for (OffsetForLeaderTopic wanted : body.topics()) {
      Topic topic = image.topic(wanted.topic());
      reply
          .topics()
          .add(
              new OffsetForLeaderTopicResult()
                  .setTopic(wanted.topic())
                  .setPartitions(
                      wanted.partitions().stream().map(it -> endOf(topic, it)).toList()));
    }
    return completedFuture(reply);
  }

  private EpochEndOffset endOf(@Nullable Topic topic, OffsetForLeaderPartition wanted) {
    EpochEndOffset result = new EpochEndOffset().setPartition(wanted.partition());
    try {
      EpochEnd end =
          LedPartition.find(cluster, topic, wanted.partition(), wanted.currentLeaderEpoch())
              .log()
              .endOfEpoch(wanted.leaderEpoch());
      return result.setLeaderEpoch(end.epoch()).setEndOffset(end.endOffset());
    } catch (PartitionException e) {
      return result.setErrorCode(Refusal.of(e).code());
    }
  }
}
