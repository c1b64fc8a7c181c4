package io.flotilla.bench.work;

import io.flotilla.bench.client.KafkaClients;
import io.flotilla.bench.cluster.Patience;
import io.flotilla.bench.cluster.Stopwatch;
import io.flotilla.bench.work.Figure.Kind;
import io.flotilla.load.Measurement;
import io.flotilla.node.launch.Signal;
import io.flotilla.node.launch.Wait;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The workloads that take a node away. Each brings it back, and waits until it is in sync. */
final class Outages {
  private static final int RECORDS_PER_SECOND = 1_000;

  private Outages() {}

  static List<Figure> kill(Stage stage, int partitions) {
    try (Producers producers = warmProducers(stage, partitions)) {
      int leader = leaderSeenBy(stage, 1, producers.topic());
      Measurement writes =
          during(
              producers,
              () -> {
                Wait.sleep(stage.leadIn());
                stage.brokers().kill(leader);
                Wait.sleep(stage.leadIn());
              });
      restore(stage, producers.topic());
      return waitsOf(writes);
    }
  }

  /** It times the election alone: a client waits for a frozen node for its own request timeout. */
  static List<Figure> freeze(Stage stage) {
    try (Producers producers = warmProducers(stage, 1)) {
      Topic topic = producers.topic();
      int leader = leaderSeenBy(stage, 1, topic);
      int witness = leader % stage.brokers().size() + 1;
      ProcessHandle process = stage.brokers().process(leader).orElseThrow();
      Stopwatch stopwatch = new Stopwatch(stage.brokers());
      Signal.STOP.sendTo(process);
      Patience.await(
          "a new leader", () -> !List.of(-1, leader).contains(leaderSeenBy(stage, witness, topic)));
      Figure election = Kind.SECONDS.of(stopwatch.seconds());
      Signal.CONT.sendTo(process);
      topic.awaitInSync();
      return List.of(election);
    }
  }

  static List<Figure> rollingRestart(Stage stage) {
    try (Producers producers = warmProducers(stage, 12)) {
      return waitsOf(
          during(
              producers,
              () -> {
                for (int id : stage.brokers().ids()) {
                  stage.brokers().stop(id);
                  restore(stage, producers.topic());
                }
              }));
    }
  }

  /** The time is from starting the node, which has missed the given number of records. */
  static List<Figure> catchUp(Stage stage, Shape shape, int missed) {
    try (Producers producers = new Producers(stage, shape)) {
      stage.brokers().stop(stage.brokers().size());
      producers.write(missed);
      Stopwatch stopwatch = new Stopwatch(stage.brokers());
      Measurement writes = during(producers, () -> restore(stage, producers.topic()));
      return List.of(
          Kind.SECONDS.of(stopwatch.seconds()),
          Kind.P99.inMillis(writes.latency().p99()),
          Kind.FAILED.of((double) writes.failed()));
    }
  }

  private static Producers warmProducers(Stage stage, int partitions) {
    Producers producers =
        new Producers(stage, Shape.of(partitions, 100).pacedAt(RECORDS_PER_SECOND));
    producers.writeOneToEachPartition();
    producers.writeFor(stage.leadIn());
    return producers;
  }

  private static Measurement during(Producers producers, Runnable outage) {
    CompletableFuture<Void> over =
        CompletableFuture.runAsync(outage, task -> new Thread(task, "outage").start());
    Measurement writes = producers.writeUntil(over::isDone);
    over.join();
    return writes;
  }

  private static void restore(Stage stage, Topic topic) {
    stage.brokers().start();
    topic.awaitInSync();
  }

  private static int leaderSeenBy(Stage stage, int node, Topic topic) {
    return new KafkaClients(stage.brokers().address(node)).firstLeaderOf(topic.name());
  }

  private static List<Figure> waitsOf(Measurement writes) {
    return List.of(
        Kind.LONGEST_WAIT.inMillis(writes.latency().max()),
        Kind.FAILED.of((double) writes.failed()));
  }
}
