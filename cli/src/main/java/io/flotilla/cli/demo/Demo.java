package io.flotilla.cli.demo;

import static java.util.Objects.requireNonNull;

import io.flotilla.cli.console.Action;
import io.flotilla.cli.console.Cell;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Output;
import io.flotilla.cli.console.StopSignal;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.Words;
import io.flotilla.cli.local.ScratchCluster;
import io.flotilla.cli.records.Sending;
import io.flotilla.client.Acks;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.NewTopic;
import io.flotilla.client.TopicInfo;
import io.flotilla.client.TopicPartition;
import io.flotilla.load.Measurement;
import io.flotilla.node.launch.Launcher;
import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeMain;
import io.flotilla.node.settings.SettingsSources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code flotilla demo}. */
@Command(
    name = "demo",
    description = {
      "Kill a leader in mid-stream, and show what each ack level cost and kept.",
      "It runs three nodes of its own on free ports, and leaves nothing behind."
    },
    footer = "  flotilla demo")
public final class Demo implements Action {
  static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final int NODES = 3;
  private static final List<Acks> LEVELS = List.of(Acks.NONE, Acks.LEADER, Acks.ALL);
  private static final int PER_SECOND = 5_000;
  private static final Duration WARM_UP = Duration.ofSeconds(3);
  private static final Duration TIMING = Duration.ofSeconds(2);
  private static final Duration STREAM = Duration.ofSeconds(4);
  private static final Executor OWN_THREAD = task -> new Thread(task, "flotilla-demo").start();

  @Mixin private Output output = new Output();

  @Override
  public void run(Terminal terminal) {
    terminal.stop().heed();
    try (ScratchCluster scratch = new ScratchCluster(NODES)) {
      LocalCluster cluster = scratch.cluster();
      step(terminal, "Starting three nodes");
      // The nodes leave the terminal, so that Ctrl-C reaches only this process, which cleans up.
      // They live too briefly for the optimizing compiler to pay.
      new Launcher(
              SettingsSources.without(terminal.environment(), setting -> true),
              true,
              NodeMain.class,
              List.of("-XX:TieredStopAtLevel=1"))
          .start(cluster.nodes());
      try (FlotillaClient client = FlotillaClient.connect(scratch.bootstrap())) {
        Map<Acks, Measurement.Latency> costs = timeEachLevel(client, terminal);
        report(costs, killTheLeader(client, id -> cluster.node(id).kill(), terminal), terminal);
      } catch (FlotillaException e) {
        throw new Failure("The demo could not finish: " + e.getMessage(), e);
      }
    }
  }

  private static Map<Acks, Measurement.Latency> timeEachLevel(
      FlotillaClient client, Terminal terminal) {
    TopicPartition partition =
        client.admin().createTopic(NewTopic.named("calm").withPartitions(1)).partitionIds().get(0);
    step(terminal, "Warming up");
    new Trial(Acks.ALL, partition).stream(client, records(WARM_UP), PER_SECOND, terminal.stop());
    Map<Acks, Measurement.Latency> costs = new EnumMap<>(Acks.class);
    for (Acks level : LEVELS) {
      step(
          terminal,
          "Timing acks=%s, at %s a second"
              .formatted(Sending.name(level), Words.count(PER_SECOND, "record")));
      costs.put(
          level,
          new Trial(level, partition)
              .stream(client, records(TIMING), PER_SECOND, terminal.stop()).latency());
    }
    return costs;
  }

  /** The levels stream side by side into partitions of one leader, so all meet the same death. */
  private static List<Trial> killTheLeader(
      FlotillaClient client, IntConsumer kill, Terminal terminal) {
    // With this many partitions, some node leads one for each level.
    TopicInfo topic =
        client.admin().createTopic(NewTopic.named("storm").withPartitions(NODES * LEVELS.size()));
    Map<Integer, List<TopicPartition>> led = new TreeMap<>();
    for (TopicInfo.PartitionInfo partition : topic.partitions()) {
      partition
          .leader()
          .ifPresent(id -> led.computeIfAbsent(id, none -> new ArrayList<>()).add(partition.id()));
    }
    Map.Entry<Integer, List<TopicPartition>> victim =
        led.entrySet().stream()
            .filter(node -> node.getValue().size() >= LEVELS.size())
            .findFirst()
            .orElseThrow(() -> new Failure("The demo's partitions found no leaders in time."));
    List<Trial> trials =
        IntStream.range(0, LEVELS.size())
            .mapToObj(at -> new Trial(LEVELS.get(at), victim.getValue().get(at)))
            .toList();

    step(terminal, "Streaming at all three levels to node " + victim.getKey());
    StopSignal stop = terminal.stop();
    List<CompletableFuture<Measurement>> streams = new ArrayList<>();
    for (Trial trial : trials) {
      streams.add(
          CompletableFuture.supplyAsync(
              () -> trial.stream(client, records(STREAM), PER_SECOND, stop), OWN_THREAD));
    }
    stop.await(STREAM.dividedBy(2));
    step(terminal, "Killing node " + victim.getKey() + " with SIGKILL");
    kill.accept(victim.getKey());
    streams.forEach(CompletableFuture::join);

    step(terminal, "Reading everything back from the other two");
    trials.forEach(trial -> trial.readBack(client, stop));
    return trials;
  }

  private void report(Map<Acks, Measurement.Latency> costs, List<Trial> trials, Terminal terminal) {
    requireRunning(terminal);
    Function<Trial, Measurement.Latency> cost = trial -> requireNonNull(costs.get(trial.acks()));
    terminal.note("");
    output.print(
        terminal,
        Table.of(trials)
            .column("acks", trial -> Sending.name(trial.acks()))
            .column("P50", "p50_ms", cost.andThen(it -> Cell.millis(it.p50())))
            .column("P99", "p99_ms", cost.andThen(it -> Cell.millis(it.p99())))
            .column("LONGEST-WAIT", "longest_wait_ms", trial -> Cell.millis(trial.longestWait()))
            .column("sent", Trial::sent)
            .column("kept", Trial::kept)
            .column("failed", Trial::failed)
            .column("lost", Trial::lost)
            .column("duplicated", Trial::duplicated));
    terminal
        .err()
        .printf(
            """

            P50 and P99 are the wait for an acknowledgement with all nodes up. The rest is
            across the kill. The producer was told of FAILED records, and not of LOST ones.
            Only acks=all promises to lose none: the other levels can just be lucky.
            """);
    if (trials.stream().anyMatch(it -> it.acks() == Acks.ALL && it.lost() + it.duplicated() > 0)) {
      throw new Failure("acks=all lost or repeated records, which is a bug: please report it.");
    }
  }

  private static int records(Duration time) {
    return (int) time.toSeconds() * PER_SECOND;
  }

  private static void step(Terminal terminal, String doing) {
    requireRunning(terminal);
    terminal.note(doing + " ...");
  }

  private static void requireRunning(Terminal terminal) {
    if (terminal.stop().isRaised()) {
      throw new Failure("The demo was stopped, and has left nothing behind.");
    }
  }
}
