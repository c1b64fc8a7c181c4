package io.flotilla.node.kafka.api;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.outcome.Parts;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.RecordDeletion;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsPartition;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsTopic;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsPartitionResult;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;

/** Moves the start offsets of partitions, each with its own outcome. */
final class DeleteRecordsHandler extends Handler<DeleteRecordsRequestData> {
  private final Cluster cluster;

  DeleteRecordsHandler(Cluster cluster) {
    super(ApiKeys.DELETE_RECORDS, DeleteRecordsRequestData.class, 0, 2);
    this.cluster = cluster;
  }

  @Override
  CompletableFuture<DeleteRecordsResponseData> answer(
      DeleteRecordsRequestData body, Request request) {
    Duration timeout = boundedTimeout(body.timeoutMs());
    return Parts.all(body.topics().stream().map(topic -> answer(topic, timeout)).toList())
        .thenApply(
            topics -> {
              DeleteRecordsResponseData reply = new DeleteRecordsResponseData();
              reply.topics().addAll(topics);
              return reply;
            });
  }

  private CompletableFuture<DeleteRecordsTopicResult> answer(
      DeleteRecordsTopic wanted, Duration timeout) {
    Topic topic = cluster.image().topic(wanted.name());
    List<CompletableFuture<DeleteRecordsPartitionResult>> results =
        wanted.partitions().stream()
            .map(
                part ->
                    Parts.attempt(() -> delete(topic, part, timeout))
                        .thenApply(startOffset -> resultFor(part).setLowWatermark(startOffset))
                        .exceptionally(
                            failure -> resultFor(part).setErrorCode(Refusal.of(failure).code())))
            .toList();
    return Parts.all(results)
        .thenApply(
            partitions -> {
              DeleteRecordsTopicResult result = new DeleteRecordsTopicResult();
              result.setName(wanted.name()).partitions().addAll(partitions);
              return result;
            });
  }

  private CompletableFuture<Long> delete(
      @Nullable Topic topic, DeleteRecordsPartition wanted, Duration timeout) {
    LedPartition.refuseIfInternal(topic);
    LedPartition partition =
        LedPartition.find(cluster, topic, wanted.partitionIndex(), LedPartition.ANY_EPOCH);
    return RecordDeletion.before(
        wanted.offset(), partition, cluster.settings(partition.topic()), timeout);
  }

  private static DeleteRecordsPartitionResult resultFor(DeleteRecordsPartition wanted) {
    return new DeleteRecordsPartitionResult()
        .setPartitionIndex(wanted.partitionIndex())
        .setLowWatermark(-1);
  }
}
