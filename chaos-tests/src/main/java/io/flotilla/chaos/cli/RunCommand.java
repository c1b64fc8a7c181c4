package io.flotilla.chaos.cli;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.report.TextReport;
import io.flotilla.chaos.run.Run;
import io.flotilla.chaos.schedule.Suite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    sortOptions = false,
    description = "Run a suite under load, and check the history. Exits 0 only if it is valid.")
final class RunCommand implements Callable<Integer> {
  @Option(
      names = "--suite",
      paramLabel = "NAME",
      description = "One that 'chaos list' shows, or all (default: ${DEFAULT-VALUE}).")
  private String suiteName = Suite.MIXED.name();

  @Option(
      names = "--acks",
      paramLabel = "0|1|all",
      description = "The ack level, whose promise is checked (default: ${DEFAULT-VALUE}).")
  private Acks acks = Acks.ALL;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the operations and the faults (default: a random one).")
  private long seed = new Random().nextInt(1_000_000);

  @Mixin private Extent extent = new Extent();
  @Mixin private Setup setup = new Setup();

  @Override
  public Integer call() throws IOException {
    List<Suite> suites = setup.suites(suiteName);
    List<Run> runs = new ArrayList<>();
    for (Suite suite : suites) {
      if (Thread.currentThread().isInterrupted()) {
        return Chaos.exitCode(false);
      }
      Run run = setup.run(suite, acks, seed, extent.lengthFor(suite, setup));
      setup.report(run);
      runs.add(run);
    }
    if (runs.size() > 1) {
      setup.print("\n" + TextReport.table(runs.stream().map(Run::verdict).toList()));
    }
    return Chaos.exitCode(runs.stream().allMatch(Run::isValid));
  }
}
