package io.flotilla.bench.work;

import io.flotilla.bench.cluster.BenchException;
import io.flotilla.bench.cluster.Patience;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.RetriableException;

/** A workload's topic, which is deleted on closing. */
final class Topic implements AutoCloseable {
  private final String name = "bench-" + UUID.randomUUID();
  private final Admin admin;
  private final int partitions;
  private final int replicas;

  /** Returns once every partition has a leader. A write needs a majority of its replicas. */
  Topic(Stage stage, int partitions) {
    this.admin = stage.admin();
    this.partitions = partitions;
    this.replicas = stage.replicas();
    NewTopic topic =
        new NewTopic(name, partitions, (short) replicas)
            .configs(Map.of("min.insync.replicas", String.valueOf(replicas / 2 + 1)));
    Patience.await(
        "a new topic", () -> answer(admin.createTopics(List.of(topic)).topicId(name)).isPresent());
    awaitStored(0);
  }

  String name() {
    return name;
  }

  int partitions() {
    return partitions;
  }

  /** Returns once so many records can be read. More would be duplicates, and are an error. */
  void awaitStored(long expected) {
    Patience.await(
        expected + " records to be stored",
        () -> {
          long stored = stored();
          if (stored > expected) {
            throw new BenchException(
                "%d records were sent, and %d stored.".formatted(expected, stored));
          }
          return stored == expected;
        });
  }

  void awaitInSync() {
    Patience.await(
        "every replica to be in sync",
        () ->
            answer(admin.describeTopics(List.of(name)).allTopicNames()).stream()
                .flatMap(topics -> topics.values().stream())
                .anyMatch(
                    topic ->
                        topic.partitions().stream().allMatch(it -> it.isr().size() == replicas)));
  }

  @Override
  public void close() {
    answer(admin.deleteTopics(List.of(name)).all().thenApply(done -> true));
  }

  /** -1 while some partition does not answer. */
  private long stored() {
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    for (int index = 0; index < partitions; index++) {
      ends.put(new TopicPartition(name, index), OffsetSpec.latest());
    }
    return answer(admin.listOffsets(ends).all())
        .map(offsets -> offsets.values().stream().mapToLong(it -> it.offset()).sum())
        .orElse(-1L);
  }

  /** Empty if the cluster cannot say yet. A new Kafka refuses replicas until its brokers are in. */
  private static <T> Optional<T> answer(KafkaFuture<T> call) {
    try {
      return Optional.of(call.toCompletionStage().toCompletableFuture().join());
    } catch (CompletionException e) {
      if (e.getCause() instanceof RetriableException
          || e.getCause() instanceof InvalidReplicationFactorException) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
