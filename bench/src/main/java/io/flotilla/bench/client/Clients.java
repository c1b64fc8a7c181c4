package io.flotilla.bench.client;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One client library, pointed at one cluster. */
public interface Clients {
  /** A producer for one topic, with connections of its own. */
  interface Writer extends AutoCloseable {
    /** A record with a key has two headers as well, and its partition follows from the key. */
    CompletableFuture<?> send(int partition, byte @Nullable [] key, byte[] value);

    @Override
    void close();
  }

  /** A consumer that reads all of one topic from its start. For one thread. */
  interface Reader extends AutoCloseable {
    void poll(Duration timeout, Consumer<byte[]> values);

    @Override
    void close();
  }

  /** The settings have Kafka's names. */
  Writer writer(String topic, Map<String, String> settings);

  Reader reader(String topic, int partitions);

  /** The only member of a group, which commits by itself. */
  Reader member(String topic, String group);
}
