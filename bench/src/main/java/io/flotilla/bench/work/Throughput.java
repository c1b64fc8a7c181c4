package io.flotilla.bench.work;

import io.flotilla.bench.cluster.Programs;
import io.flotilla.bench.cluster.Stopwatch;
import io.flotilla.load.Measurement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The workloads that count records in a time. */
final class Throughput {
  private static final int GROUPS = 5;

  private Throughput() {}

  /** The clock runs until the records can be read, so no ack level gains by falling behind. */
  static List<Figure> produce(Stage stage, Shape shape, Duration length) {
    try (Producers producers = new Producers(stage, shape)) {
      producers.writeFor(stage.leadIn());
      Stopwatch stopwatch = new Stopwatch(stage.brokers());
      Measurement writes = producers.writeFor(length);
      List<Figure> figures = new ArrayList<>(Figure.throughput(writes.records(), stopwatch));
      // Flat out, this is mostly the wait in the producer's memory.
      if (!shape.waits()) {
        figures.add(Figure.Kind.P99.inMillis(writes.latency().p99()));
      }
      return figures;
    }
  }

  /** The topic gets the given number of records for each second of the stage's length. */
  static List<Figure> consume(Stage stage, Shape shape, int recordsPerSecond) {
    try (Producers producers = new Producers(stage, shape)) {
      producers.write(recordsPerSecond * stage.length().toSeconds());
      readAll(stage, producers);
      return readAll(stage, producers);
    }
  }

  /** A record counts once every group has it. */
  static List<Figure> tail(Stage stage, Shape shape) {
    List<Reading> groups = new ArrayList<>();
    try (Producers producers = new Producers(stage, shape)) {
      try {
        String topic = producers.topic().name();
        for (int i = 0; i < GROUPS; i++) {
          groups.add(new Reading(stage.clients().member(topic, topic + i), value -> {}));
        }
        producers.writeFor(stage.leadIn());
        groups.forEach(group -> group.await(producers.acknowledged()));
        Stopwatch stopwatch = new Stopwatch(stage.brokers());
        long records = producers.writeFor(stage.length()).records();
        groups.forEach(group -> group.await(producers.acknowledged()));
        return Figure.throughput(records, stopwatch);
      } finally {
        groups.forEach(Reading::close);
      }
    }
  }

  /** Pipes a file of lines into kcat, which is built on librdkafka. */
  static List<Figure> kcat(Stage stage, int lineBytes, int linesPerSecond) {
    int lines = Math.toIntExact(linesPerSecond * stage.length().toSeconds());
    Path file = stage.folder().resolve("lines");
    try (Topic topic = new Topic(stage, 3)) {
      Files.write(file, Collections.nCopies(lines, "x".repeat(lineBytes)));
      Stopwatch stopwatch = new Stopwatch(stage.brokers());
      Programs.run(
          List.of(
              "kcat",
              "-P",
              "-b",
              stage.brokers().bootstrap(),
              "-t",
              topic.name(),
              "-l",
              file.toString()),
          stage.folder().resolve("kcat.log"));
      topic.awaitStored(lines);
      return Figure.throughput(lines, stopwatch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Figure> readAll(Stage stage, Producers producers) {
    Topic topic = producers.topic();
    Stopwatch stopwatch = new Stopwatch(stage.brokers());
    try (Reading reading =
        new Reading(stage.clients().reader(topic.name(), topic.partitions()), value -> {})) {
      reading.await(producers.acknowledged());
      return Figure.throughput(producers.acknowledged(), stopwatch);
    }
  }
}
