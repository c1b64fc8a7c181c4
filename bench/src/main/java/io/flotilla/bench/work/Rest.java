package io.flotilla.bench.work;

import io.flotilla.bench.cluster.Footprint;
import io.flotilla.bench.cluster.Stopwatch;
import io.flotilla.bench.work.Figure.Kind;
import io.flotilla.node.launch.Wait;
import java.util.List;

/** The workloads that measure what it takes to be ready, and to stay so. */
final class Rest {
  private Rest() {}

  static List<Figure> firstWrite(Stage stage) {
    try (Producers producers = new Producers(stage, Shape.of(1, 100))) {
      producers.write(1);
      return List.of(
          Kind.SECONDS.of(stage.sinceLaunch().seconds()),
          Kind.MEMORY.of(Footprint.of(stage.brokers()).residentMegabytes()));
    }
  }

  static List<Figure> idle(Stage stage, int partitions) {
    Stopwatch creation = new Stopwatch(stage.brokers());
    try (Producers producers = new Producers(stage, Shape.of(partitions, 100))) {
      producers.writeOneToEachPartition();
      Figure writable = Kind.SECONDS.of(creation.seconds());
      Wait.sleep(stage.length().multipliedBy(2));
      Stopwatch rest = new Stopwatch(stage.brokers());
      Wait.sleep(stage.length());
      Footprint footprint = Footprint.of(stage.brokers());
      return List.of(
          writable,
          Kind.CORES.of(rest.cpuSeconds() / rest.seconds()),
          Kind.MEMORY.of(footprint.residentMegabytes()),
          Kind.THREADS.of(footprint.threads()));
    }
  }
}
