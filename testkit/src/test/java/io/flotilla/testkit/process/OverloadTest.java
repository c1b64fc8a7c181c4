package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.testkit.ProcessCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** More bytes than a node's 512 MB heap go through one leader, with nowhere to drain to. */
class OverloadTest {
  private static final TopicPartition FLOOD = new TopicPartition("flood", 0);
  private static final int RECORD_BYTES = 100_000;
  private static final int RECORDS_PER_PRODUCER = 1_100;
  private static final List<String> ACKS = List.of("0", "0", "1", "1", "all", "all");
  private static final int DEAF_CONSUMERS = 30;
  private static final int FETCH_BYTES = 50 << 20;

  private final Queue<Exception> failures = new ConcurrentLinkedQueue<>();

  @Test
  void fastProducersDeafConsumersAndAStalledFollowerCauseOnlyBackPressure(@TempDir Path directory)
      throws Exception {
    // With this timeout the frozen follower counts as reachable, so the leader keeps trying it.
    Map<String, String> settings = Map.of("election.timeout.ms", "60000");
    List<Wire> deaf = new ArrayList<>();
    try (ProcessCluster cluster = ProcessCluster.start(directory, 3, settings)) {
      Topics.create(cluster, FLOOD.topic(), 1);
      List<Integer> replicas = Topics.replicas(cluster, FLOOD.topic());
      String leader = cluster.address(replicas.get(0));
      // These producers learn the leader before a node that they might ask is frozen.
      List<KafkaProducer<byte[], byte[]>> producers =
          ACKS.stream().map(acks -> producer(leader, acks)).toList();
      try (var consumer = consumer(leader)) {
        assertThat(endOffset(consumer)).isZero();
        cluster.pause(replicas.get(2));

        CompletableFuture<?>[] floods =
            producers.stream().map(this::flood).toArray(CompletableFuture<?>[]::new);
        awaitEndOffset(consumer, FETCH_BYTES / RECORD_BYTES);
        for (int i = 0; i < DEAF_CONSUMERS; i++) {
          deaf.add(fetchWithoutReading(leader));
        }
        CompletableFuture.allOf(floods).join();
        awaitEndOffset(consumer, ACKS.size() * RECORDS_PER_PRODUCER);
      }

      assertThat(failures).isEmpty();
      for (int id : cluster.nodeIds()) {
        assertThat(cluster.isRunning(id)).isTrue();
        assertThat(cluster.log(id)).doesNotContain("OutOfMemory", "OutOfDirectMemory");
      }
    } finally {
      for (Wire wire : deaf) {
        wire.close();
      }
    }
  }

  private CompletableFuture<Void> flood(KafkaProducer<byte[], byte[]> producer) {
    var record = new ProducerRecord<byte[], byte[]>(FLOOD.topic(), new byte[RECORD_BYTES]);
    return CompletableFuture.runAsync(
        () -> {
          try (producer) {
            for (int i = 0; i < RECORDS_PER_PRODUCER; i++) {
              producer.send(
                  record, (answer, failure) -> Stream.ofNullable(failure).forEach(failures::add));
            }
          }
        },
        task -> new Thread(task).start());
  }

  private static Wire fetchWithoutReading(String address) throws IOException {
    FetchRequest fetch = Wire.fetch(List.of(FLOOD), 1, FETCH_BYTES, Duration.ZERO);
    Wire wire = new Wire(address);
    for (int i = 0; i < 20; i++) {
      wire.send(fetch);
    }
    return wire;
  }

  private static KafkaProducer<byte[], byte[]> producer(String address, String acks) {
    Map<String, Object> config =
        Map.of("bootstrap.servers", address, "acks", acks, "batch.size", 900_000);
    var producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    assertThat(producer.partitionsFor(FLOOD.topic())).hasSize(1);
    return producer;
  }

  private static KafkaConsumer<byte[], byte[]> consumer(String address) {
    return new KafkaConsumer<>(
        Map.of("bootstrap.servers", address),
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer());
  }

  private static long endOffset(KafkaConsumer<?, ?> consumer) {
    return consumer.endOffsets(List.of(FLOOD)).get(FLOOD);
  }

  private static void awaitEndOffset(KafkaConsumer<?, ?> consumer, long offset) {
    await().atMost(Duration.ofSeconds(60)).until(() -> endOffset(consumer) >= offset);
  }
}
