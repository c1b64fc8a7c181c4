package io.flotilla.testkit.console;

import io.flotilla.client.Compression;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.NewTopic;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.TopicPartition;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Topics and groups for the console to show, made as a user makes them. */
record Shop(FlotillaClient client) {
  void topic(String name, int partitions) {
    client.admin().createTopic(NewTopic.named(name).withPartitions(partitions));
  }

  /** Writes "record 0", "record 1" and so on to a topic's first partition. */
  void fill(String topic, int count) {
    write(
        IntStream.range(0, count)
            .mapToObj(i -> NewRecord.of(topic, "record " + i))
            .toArray(NewRecord[]::new));
  }

  /** Writes to the first partition of the records' topic, in compressed batches. */
  void write(NewRecord... records) {
    try (Producer producer =
        client.producer(ProducerOptions.defaults().withCompression(Compression.GZIP))) {
      Stream.of(records)
          .map(it -> producer.sendAsync(it.withPartition(0)))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  /** Sets a group's offset in a topic's first partition. */
  void commit(String group, String topic, long offset) {
    client.admin().resetOffsets(group, Map.of(new TopicPartition(topic, 0), offset));
  }

  /** A member that owns the topic's partitions, and commits nothing. */
  Consumer join(String group, String topic) {
    Consumer consumer = client.consumer(ConsumerOptions.inGroup(group).withAutoCommit(false));
    consumer.subscribe(topic);
    while (consumer.assignment().isEmpty()) {
      consumer.poll(Duration.ofMillis(50));
    }
    return consumer;
  }
}
