package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;

/**
 * A stock idempotent producer at acks=all that writes 0, 1, 2 ... to each partition of a new topic.
 * So the records are there once each and in order exactly when every value equals its offset.
 */
final class NumberedLoad implements AutoCloseable {
  private static final int MAX_UNANSWERED = 300;
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final String bootstrap;
  private final List<TopicPartition> partitions;
  private final KafkaProducer<Long, Long> producer;
  private final Semaphore window = new Semaphore(MAX_UNANSWERED);
  private final AtomicLong acknowledged = new AtomicLong();
  private final Queue<String> problems = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Long> sentToEach;
  private volatile boolean stopping;

  NumberedLoad(String bootstrap, String topic, int partitionCount) {
    this.bootstrap = bootstrap;
    partitions =
        IntStream.range(0, partitionCount).mapToObj(i -> new TopicPartition(topic, i)).toList();
    // Small batches keep several requests in flight, which is what a retry can reorder.
    Map<String, Object> config =
        Map.of("bootstrap.servers", bootstrap, "acks", "all", "batch.size", 512);
    producer = new KafkaProducer<>(config, new LongSerializer(), new LongSerializer());
    sentToEach = CompletableFuture.supplyAsync(this::send, task -> new Thread(task).start());
  }

  /** Waits for more acknowledgements than were outstanding, so new writes must be succeeding. */
  void awaitProgress() {
    long target = acknowledged.get() + 10 * MAX_UNANSWERED;
    await().atMost(PATIENCE).until(() -> acknowledged.get() >= target || !problems.isEmpty());
    assertThat(problems).isEmpty();
  }

  /** Stops writing, and checks that no write failed. */
  void finish() {
    stopping = true;
    long sent = sentToEach.join() * partitions.size();
    producer.flush();
    assertThat(problems).isEmpty();
    assertThat(acknowledged).hasValue(sent);
  }

  void assertReadBackOnceEachAndInOrder() {
    long sent = sentToEach.join();
    Map<String, Object> config = Map.of("bootstrap.servers", bootstrap, "max.poll.records", 10_000);
    try (var consumer =
        new KafkaConsumer<>(config, new LongDeserializer(), new LongDeserializer())) {
      assertThat(consumer.endOffsets(partitions).values()).containsOnly(sent);
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      long[] next = new long[partitions.size()];
      await()
          .atMost(PATIENCE)
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .until(
              () -> {
                for (ConsumerRecord<Long, Long> read : consumer.poll(Duration.ofMillis(100))) {
                  assertThat(read.value())
                      .isEqualTo(next[read.partition()]++)
                      .isEqualTo(read.offset());
                }
                return IntStream.range(0, next.length).allMatch(i -> next[i] == sent);
              });
    }
  }

  private long send() {
    long number = 0;
    for (; !stopping; number++) {
      for (TopicPartition partition : partitions) {
        long value = number;
        window.acquireUninterruptibly();
        producer.send(
            new ProducerRecord<>(partition.topic(), partition.partition(), null, value),
            (answer, failure) -> answered(value, answer, failure));
      }
    }
    return number;
  }

  private void answered(long value, RecordMetadata answer, Exception failure) {
    if (failure != null) {
      problems.add(value + " failed: " + failure);
    } else if (answer.offset() != value) {
      problems.add(value + " was acknowledged as " + answer);
    } else {
      acknowledged.incrementAndGet();
    }
    window.release();
  }

  @Override
  public void close() {
    stopping = true;
    producer.close(Duration.ZERO);
  }
}
