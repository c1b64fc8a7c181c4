package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A stock consumer of a group, on a thread of its own. By default it commits when it closes. */
class Reader implements AutoCloseable, ConsumerRebalanceListener {
  /** The settings of a node on which members and retention notice a change at once. */
  static final Map<String, String> BRISK_NODE =
      Map.of("group.consumer.heartbeat.interval.ms", "50", "log.retention.check.interval.ms", "50");

  final KafkaConsumer<String, String> consumer;
  final List<ConsumerRecord<String, String>> records = new CopyOnWriteArrayList<>();
  final Set<TopicPartition> owned = ConcurrentHashMap.newKeySet();
  final AtomicInteger rebalances = new AtomicInteger();
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private volatile boolean stopping;

  Reader(Fleet fleet, String protocol, String groupId, Map<String, ?> more) {
    consumer = consumerFor(fleet, protocol, groupId, more);
  }

  static KafkaConsumer<String, String> consumerFor(
      Fleet fleet, String protocol, String groupId, Map<String, ?> more) {
    Map<String, Object> settings =
        fleet.clientSettings(
            Map.of(
                "group.id",
                groupId,
                "group.protocol",
                protocol,
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                20,
                "retry.backoff.ms",
                20));
    if (protocol.equals("classic")) {
      settings.put("heartbeat.interval.ms", 50);
    }
    settings.putAll(more);
    return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
  }

  /** Waits until the readers own this many partitions between them, as evenly as can be. */
  static void awaitBalance(List<? extends Reader> readers, int partitions) {
    eventually()
        .untilAsserted(
            () -> {
              readers.forEach(Reader::rethrow);
              assertThat(readers.stream().flatMap(it -> it.owned.stream()))
                  .hasSize(partitions)
                  .doesNotHaveDuplicates();
              assertThat(readers)
                  .allMatch(
                      it -> Math.abs(it.owned.size() - (double) partitions / readers.size()) < 1);
            });
  }

  static List<String> valuesOf(List<? extends Reader> readers) {
    readers.forEach(Reader::rethrow);
    return readers.stream().flatMap(it -> it.records.stream()).map(ConsumerRecord::value).toList();
  }

  Reader start(String topic) {
    return start(it -> it.subscribe(List.of(topic), this));
  }

  Reader start(Consumer<KafkaConsumer<String, String>> subscription) {
    subscription.accept(consumer);
    new Thread(this::run, "reader").start();
    return this;
  }

  /** Called on the reader's thread after each poll. */
  void process(ConsumerRecords<String, String> polled) {
    polled.forEach(records::add);
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    rebalances.incrementAndGet();
    owned.addAll(partitions);
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    rebalances.incrementAndGet();
    owned.removeAll(partitions);
  }

  @Override
  public void close() {
    stopping = true;
    done.join();
  }

  private void rethrow() {
    done.getNow(null);
  }

  private void run() {
    try {
      try (consumer) {
        while (!stopping) {
          process(consumer.poll(Duration.ofMillis(20)));
        }
      }
      done.complete(null);
    } catch (RuntimeException e) {
      done.completeExceptionally(e);
    }
  }
}
