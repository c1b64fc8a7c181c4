package io.flotilla.testkit.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.NewRecord;
import io.flotilla.client.NewTopic;
import io.flotilla.client.Place;
import io.flotilla.client.Producer;
import io.flotilla.client.Receipt;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import io.flotilla.testkit.FlotillaExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;

/** Steps that the tests of the client share. */
final class Stories {
  static final Duration MOMENT = Duration.ofMillis(20);

  private Stories() {}

  static ConditionFactory eventually() {
    return await()
        .atMost(Duration.ofSeconds(30))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .pollInSameThread();
  }

  /** Groups that notice a change soon, and have few partitions to create. */
  static FlotillaExtension threeNodes() {
    return FlotillaExtension.withNodes(3)
        .withSetting("group.consumer.min.heartbeat.interval.ms", "50")
        .withSetting("group.consumer.heartbeat.interval.ms", "50")
        .withSetting("offsets.topic.num.partitions", "2");
  }

  static List<TopicPartition> create(FlotillaClient client, String topic, int partitions) {
    return client
        .admin()
        .createTopic(NewTopic.named(topic).withPartitions(partitions))
        .partitionIds();
  }

  /** Writes the numbers of a range to each of the partitions. */
  static void write(FlotillaClient client, List<TopicPartition> partitions, int from, int to) {
    try (Producer producer = client.producer()) {
      List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
      for (TopicPartition partition : partitions) {
        numbers(from, to)
            .forEach(
                it ->
                    receipts.add(
                        producer.sendAsync(
                            NewRecord.of(partition.topic(), it)
                                .withPartition(partition.partition()))));
      }
      receipts.forEach(CompletableFuture::join);
    }
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }

  /** Polls until at least this many records have come. */
  static List<StoredRecord> take(Consumer consumer, int count) {
    List<StoredRecord> records = new ArrayList<>();
    long deadline = System.nanoTime() + SECONDS.toNanos(30);
    while (records.size() < count) {
      assertThat(deadline - System.nanoTime())
          .as("time left, with %d of %d records", records.size(), count)
          .isPositive();
      records.addAll(consumer.poll(MOMENT));
    }
    return records;
  }

  /** All that a partition holds. */
  static List<StoredRecord> readAll(FlotillaClient client, TopicPartition partition) {
    try (Consumer consumer = client.consumer(ConsumerOptions.alone())) {
      consumer.assign(List.of(partition));
      long end = client.admin().offsets(partition.topic(), Place.end()).get(partition);
      return take(consumer, (int) (end - consumer.position(partition)));
    }
  }

  static List<String> texts(List<StoredRecord> records) {
    return records.stream().map(StoredRecord::text).toList();
  }

  static int leaderOf(FlotillaClient client, TopicPartition partition) {
    return eventually()
        .until(
            () ->
                client
                    .admin()
                    .topic(partition.topic())
                    .partitions()
                    .get(partition.partition())
                    .leader(),
            OptionalInt::isPresent)
        .getAsInt();
  }

  static FlotillaException failureOf(Runnable call) {
    return catchThrowableOfType(FlotillaException.class, call::run);
  }
}
