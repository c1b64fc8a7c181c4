package io.flotilla.testkit.grpc;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.TopicPartition;
import io.flotilla.load.Driver;
import io.flotilla.load.Load;
import io.flotilla.load.Measurement;
import io.flotilla.load.Target;
import io.flotilla.testkit.ProcessCluster;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Drives one cluster of three processes with Kafka's client and with Flotilla's, in turn, and
 * prints the figures of each round. It runs only when it is named: see CONTRIBUTING.md.
 */
class ClientMeasurement {
  private static final int ROUNDS = 4;
  private static final long RUN_NANOS = SECONDS.toNanos(2);

  /** Kafka's client gets the settings that suit the load, and Flotilla's keeps its defaults. */
  private record Work(
      String name, int recordBytes, long perSecond, boolean waits, Map<String, Object> kafka) {}

  private static final List<Work> WORKS =
      List.of(
          new Work("small", 100, Load.FLAT_OUT, false, Map.of()),
          new Work("bulk", 1_000, Load.FLAT_OUT, false, Map.of("batch.size", 256 << 10)),
          new Work("paced", 100, 10_000, false, Map.of()),
          new Work("single", 100, Load.FLAT_OUT, true, Map.of("linger.ms", 0)));

  /** In a JVM of its own, since that of the tests has no optimizing compiler. */
  @Test
  @org.junit.jupiter.api.Timeout(600)
  void compare(@TempDir Path directory) throws Exception {
    try (ProcessCluster cluster = ProcessCluster.start(directory, 3, Map.of())) {
      Process driver =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx1g",
                  "-cp",
                  System.getProperty("java.class.path"),
                  ClientMeasurement.class.getName(),
                  cluster.bootstrap(),
                  cluster.grpcBootstrap())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      driver.getInputStream().transferTo(System.out);
      assertThat(driver.waitFor()).isZero();
    }
  }

  public static void main(String[] addresses) {
    try (FlotillaClient client = FlotillaClient.connect(addresses[1])) {
      for (int round = 0; round < ROUNDS; round++) {
        for (Work work : WORKS) {
          String topic = work.name() + "-" + round;
          List<TopicPartition> partitions = Stories.create(client, topic, 3);
          long records = produceWithKafka(addresses[0], topic, work) + produce(client, topic, work);
          if (work.perSecond() == Load.FLAT_OUT && !work.waits()) {
            consumeWithKafka(addresses[0], partitions, records);
            try (Consumer consumer = client.consumer(ConsumerOptions.alone())) {
              consumer.assign(partitions);
              read(topic + " flotilla", records, () -> consumer.poll(Stories.MOMENT).size());
            }
          }
          client.admin().deleteTopic(topic);
        }
      }
    }
  }

  private static long produce(FlotillaClient client, String topic, Work work) {
    try (Producer producer = client.producer()) {
      return drive(
          topic + " flotilla",
          work,
          (number, value) -> producer.sendAsync(NewRecord.of(topic, value)));
    }
  }

  private static long produceWithKafka(String bootstrap, String topic, Work work) {
    Map<String, Object> settings = new HashMap<>(work.kafka());
    settings.put("bootstrap.servers", bootstrap);
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      return drive(
          topic + " kafka",
          work,
          (number, value) -> {
            CompletableFuture<Void> done = new CompletableFuture<>();
            producer.send(
                new ProducerRecord<>(topic, value),
                (where, failure) -> {
                  if (failure == null) {
                    done.complete(null);
                  } else {
                    done.completeExceptionally(failure);
                  }
                });
            return done;
          });
    }
  }

  private static void consumeWithKafka(
      String bootstrap, List<TopicPartition> partitions, long records) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", bootstrap, "auto.offset.reset", "earliest");
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(
          partitions.stream()
              .map(it -> new org.apache.kafka.common.TopicPartition(it.topic(), it.partition()))
              .toList());
      read(
          partitions.get(0).topic() + " kafka",
          records,
          () -> consumer.poll(Stories.MOMENT).count());
    }
  }

  private static long drive(String name, Work work, Target client) {
    client.send(0, new byte[1]).toCompletableFuture().join();
    Target target =
        work.waits()
            ? (number, value) ->
                completedFuture(client.send(number, value).toCompletableFuture().join())
            : client;
    Driver driver = new Driver(new Load(Integer.MAX_VALUE, work.recordBytes(), work.perSecond()));
    long endNanos = System.nanoTime() + RUN_NANOS;
    Measurement result = driver.run(target, () -> System.nanoTime() - endNanos > 0);
    assertThat(result.firstFailure()).isEmpty();
    System.out.printf(
        "produce %-18s %,10.0f records/s  p99 %8.2f ms%n",
        name, result.recordsPerSecond(), result.latency().p99().toNanos() / 1e6);
    return result.records() + 1;
  }

  private static void read(String name, long records, LongSupplier poll) {
    long startNanos = System.nanoTime();
    long left = records;
    while (left > 0) {
      left -= poll.getAsLong();
    }
    System.out.printf(
        "consume %-18s %,10.0f records/s%n",
        name, records * 1e9 / (System.nanoTime() - startNanos));
  }
}
