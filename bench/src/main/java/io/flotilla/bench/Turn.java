package io.flotilla.bench;

import io.flotilla.bench.cluster.BenchException;
import io.flotilla.bench.cluster.Brokers;
import io.flotilla.bench.cluster.Stopwatch;
import io.flotilla.bench.work.Figure;
import io.flotilla.bench.work.Stage;
import io.flotilla.bench.work.Workload;
import io.flotilla.bench.work.Workload.Phase;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.utils.Utils;

/** One side's turn: the life of one new cluster, with nothing else running. */
record Turn(Plan plan, Side side, Results results, PrintWriter progress) {
  private static final int FEWEST_NODES = 3;

  /** A turn that fails leaves its folder, with the nodes' logs. */
  void take() throws IOException {
    Path folder =
        Files.createTempDirectory(Files.createDirectories(plan.directory), "bench-" + side + "-");
    try (Brokers brokers = side.brokers(folder, Math.max(FEWEST_NODES, plan.replicas))) {
      Thread onSignal = new Thread(brokers::close);
      Runtime.getRuntime().addShutdownHook(onSignal);
      runOn(brokers, folder);
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (RuntimeException e) {
      throw new BenchException(
          "%s: %s Its files are in %s.".formatted(side, e.getMessage(), folder), e);
    }
    Utils.delete(folder.toFile());
  }

  private void runOn(Brokers brokers, Path folder) {
    Stopwatch sinceLaunch = new Stopwatch(brokers);
    brokers.start();
    // Its default would add up to a second to the start of a cluster that is not listening yet.
    Map<String, Object> settings =
        Map.of("bootstrap.servers", brokers.bootstrap(), "reconnect.backoff.max.ms", 50);
    try (Admin admin = Admin.create(settings)) {
      Stage stage =
          new Stage(
              brokers,
              sinceLaunch,
              admin,
              side.clients(brokers),
              plan.replicas,
              Duration.ofSeconds(plan.seconds),
              folder);
      run(Phase.COLD, stage, true);
      for (int pass = 0; pass < plan.warmUps; pass++) {
        run(Phase.STEADY, stage, false);
      }
      for (int pass = 0; pass < plan.passes; pass++) {
        run(Phase.STEADY, stage, true);
      }
      run(Phase.LAST, stage, true);
    }
  }

  private void run(Phase phase, Stage stage, boolean counts) {
    for (Workload workload : plan.workloads()) {
      if (workload.phase() == phase) {
        List<Figure> figures = workload.body().apply(stage);
        progress.printf(
            "%-10s %-14s %s%s%n",
            side, workload.name(), Table.inOneLine(figures), counts ? "" : " (warming up)");
        if (counts) {
          figures.forEach(figure -> results.add(workload.name(), side, figure));
        }
      }
    }
  }
}
