package io.flotilla.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.bench.client.Clients.Reader;
import io.flotilla.bench.client.Clients.Writer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Kafka's stock Java client. */
public record KafkaClients(String bootstrap) implements Clients {
  private static final List<Header> HEADERS =
      List.of(
          new RecordHeader("source", "bench".getBytes(UTF_8)),
          new RecordHeader("schema", "order.v1".getBytes(UTF_8)));

  @Override
  public Writer writer(String topic, Map<String, String> settings) {
    return new KafkaWriter(
        new KafkaProducer<>(with(settings), new ByteArraySerializer(), new ByteArraySerializer()),
        topic);
  }

  @Override
  public Reader reader(String topic, int partitions) {
    KafkaConsumer<byte[], byte[]> consumer = consumer(Map.of());
    consumer.assign(
        IntStream.range(0, partitions).mapToObj(it -> new TopicPartition(topic, it)).toList());
    return new KafkaReader(consumer);
  }

  @Override
  public Reader member(String topic, String group) {
    KafkaConsumer<byte[], byte[]> consumer = consumer(Map.of("group.id", group));
    consumer.subscribe(List.of(topic));
    return new KafkaReader(consumer);
  }

  /** Who leads a topic's partition 0, as a new client hears it from the bootstrap node; or -1. */
  public int firstLeaderOf(String topic) {
    try (KafkaConsumer<byte[], byte[]> consumer = consumer(Map.of())) {
      return consumer.partitionsFor(topic).stream()
          .filter(it -> it.partition() == 0 && it.leader() != null)
          .mapToInt(it -> it.leader().id())
          .findAny()
          .orElse(-1);
    }
  }

  private KafkaConsumer<byte[], byte[]> consumer(Map<String, String> settings) {
    Map<String, Object> all = with(settings);
    all.put("auto.offset.reset", "earliest");
    return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private Map<String, Object> with(Map<String, String> settings) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put("bootstrap.servers", bootstrap);
    return all;
  }

  private record KafkaWriter(KafkaProducer<byte[], byte[]> producer, String topic)
      implements Writer {
    @Override
    public CompletableFuture<?> send(int partition, byte @Nullable [] key, byte[] value) {
      CompletableFuture<Boolean> written = new CompletableFuture<>();
      producer.send(
          key == null
              ? new ProducerRecord<>(topic, partition, null, value)
              : new ProducerRecord<>(topic, null, key, value, HEADERS),
          (where, failure) -> {
            if (failure == null) {
              written.complete(true);
            } else {
              written.completeExceptionally(failure);
            }
          });
      return written;
    }

    @Override
    public void close() {
      producer.close();
    }
  }

  private record KafkaReader(KafkaConsumer<byte[], byte[]> consumer) implements Reader {
    @Override
    public void poll(Duration timeout, Consumer<byte[]> values) {
      consumer.poll(timeout).forEach(record -> values.accept(record.value()));
    }

    @Override
    public void close() {
      consumer.close();
    }
  }
}
