package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.launch.Launcher;
import io.flotilla.testkit.ProcessCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A stock consumer in a process of its own, which reads a topic from its start, over and over. */
final class Backfill implements AutoCloseable {
  private final Process process;

  /** Returns once it has its first records. */
  Backfill(ProcessCluster cluster, String topic) throws IOException {
    process =
        new ProcessBuilder(
                Launcher.java().toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Backfill.class.getName(),
                cluster.bootstrap(),
                topic)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertThat(process.inputReader().readLine()).isEqualTo("reading");
  }

  /** Ends it, and returns its rate in MB/s. */
  String finish() throws IOException {
    process.getOutputStream().write(0);
    process.getOutputStream().flush();
    return process.inputReader().readLine();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }

  public static void main(String[] arguments) throws IOException {
    try (var consumer =
        new KafkaConsumer<>(
            Map.<String, Object>of("bootstrap.servers", arguments[0]),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())) {
      List<TopicPartition> all =
          consumer.partitionsFor(arguments[1]).stream()
              .map(it -> new TopicPartition(it.topic(), it.partition()))
              .toList();
      consumer.assign(all);
      consumer.seekToBeginning(all);
      consumer.poll(Duration.ofMinutes(1));
      System.out.println("reading");
      long start = System.nanoTime();
      long bytes = 0;
      while (System.in.available() == 0) {
        var records = consumer.poll(Duration.ofMillis(50));
        for (var record : records) {
          bytes += record.serializedValueSize();
        }
        if (all.stream().allMatch(it -> consumer.currentLag(it).orElse(1) == 0)) {
          consumer.seekToBeginning(all);
        }
      }
      System.out.println(bytes * 1000 / (System.nanoTime() - start));
    }
  }
}
