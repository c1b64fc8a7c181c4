package io.flotilla.node.kafka.api;

import io.flotilla.log.DirectoryStatus;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeLogDirsRequestData.DescribableLogDirTopic;
import org.apache.kafka.common.message.DescribeLogDirsResponseData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsPartition;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsResult;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Describes this node's data directories, and the size of each replica in them (KIP-113). */
final class DescribeLogDirsHandler extends Handler<DescribeLogDirsRequestData> {
  private final Cluster cluster;
  private final Executor workers;

  DescribeLogDirsHandler(Cluster cluster, Executor workers) {
    super(ApiKeys.DESCRIBE_LOG_DIRS, DescribeLogDirsRequestData.class, 1, 5);
    this.cluster = cluster;
    this.workers = workers;
  }

  @Override
  CompletableFuture<DescribeLogDirsResponseData> answer(
      DescribeLogDirsRequestData body, Request request) {
    return cluster
        .directories(workers)
        .thenApply(directories -> directories.stream().map(it -> describe(it, body)).toList())
        .thenApply(new DescribeLogDirsResponseData()::setResults);
  }

  private DescribeLogDirsResult describe(
      DirectoryStatus directory, DescribeLogDirsRequestData body) {
    DescribeLogDirsResult result =
        new DescribeLogDirsResult().setLogDir(directory.path().toString());
    if (directory.failure() != null) {
      return result.setErrorCode(Errors.KAFKA_STORAGE_ERROR.code());
    }
    for (Topic topic : cluster.image().topics()) {
      DescribeLogDirsTopic described = new DescribeLogDirsTopic().setName(topic.name());
      for (Partition partition : wantedOf(topic, body)) {
        Long bytes = directory.logBytes().get(partition.logId());
        if (bytes != null) {
          described
              .partitions()
              .add(
                  new DescribeLogDirsPartition()
                      .setPartitionIndex(partition.index())
                      .setPartitionSize(bytes));
        }
      }
      if (!described.partitions().isEmpty()) {
        result.topics().add(described);
      }
    }
    return result.setTotalBytes(directory.totalBytes()).setUsableBytes(directory.usableBytes());
  }

  private static List<Partition> wantedOf(Topic topic, DescribeLogDirsRequestData body) {
    if (body.topics() == null) {
      return topic.partitions();
    }
    DescribableLogDirTopic listed = body.topics().find(topic.name());
    return listed == null
        ? List.of()
        : listed.partitions().stream()
            .distinct()
            .map(topic::partition)
            .filter(Objects::nonNull)
            .toList();
  }
}
