package io.flotilla.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.flotilla.bench.client.Clients.Reader;
import io.flotilla.bench.client.Clients.Writer;
import io.flotilla.client.Acks;
import io.flotilla.client.Compression;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.Header;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.TopicPartition;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Flotilla's Java client. It takes a workload's ack level and codec, and batches by its defaults.
 */
public record GrpcClients(String bootstrap) implements Clients {
  private static final List<Header> HEADERS =
      List.of(
          new Header("source", "bench".getBytes(UTF_8)),
          new Header("schema", "order.v1".getBytes(UTF_8)));

  @Override
  public Writer writer(String topic, Map<String, String> settings) {
    Acks acks =
        switch (settings.getOrDefault("acks", "all")) {
          case "0" -> Acks.NONE;
          case "1" -> Acks.LEADER;
          default -> Acks.ALL;
        };
    String codec = settings.getOrDefault("compression.type", "none").toUpperCase(Locale.ROOT);
    FlotillaClient client = FlotillaClient.connect(bootstrap);
    ProducerOptions options =
        ProducerOptions.defaults().withAcks(acks).withCompression(Compression.valueOf(codec));
    return new GrpcWriter(client, client.producer(options), topic);
  }

  @Override
  public Reader reader(String topic, int partitions) {
    GrpcReader reader = open(ConsumerOptions.alone());
    reader
        .consumer()
        .assign(
            IntStream.range(0, partitions).mapToObj(it -> new TopicPartition(topic, it)).toList());
    return reader;
  }

  @Override
  public Reader member(String topic, String group) {
    GrpcReader reader = open(ConsumerOptions.inGroup(group));
    reader.consumer().subscribe(topic);
    return reader;
  }

  private GrpcReader open(ConsumerOptions options) {
    FlotillaClient client = FlotillaClient.connect(bootstrap);
    return new GrpcReader(client, client.consumer(options));
  }

  private record GrpcWriter(FlotillaClient client, Producer producer, String topic)
      implements Writer {
    @Override
    public CompletableFuture<?> send(int partition, byte @Nullable [] key, byte[] value) {
      NewRecord record = NewRecord.of(topic, value);
      return producer.sendAsync(
          key == null ? record.withPartition(partition) : record.withKey(key).withHeaders(HEADERS));
    }

    @Override
    public void close() {
      client.close();
    }
  }

  private record GrpcReader(FlotillaClient client, Consumer consumer) implements Reader {
    @Override
    public void poll(Duration timeout, java.util.function.Consumer<byte[]> values) {
      consumer.poll(timeout).forEach(record -> values.accept(requireNonNull(record.value())));
    }

    @Override
    public void close() {
      client.close();
    }
  }
}
