package io.flotilla.chaos.cli;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.report.TextReport;
import io.flotilla.chaos.run.Length;
import io.flotilla.chaos.run.Run;
import io.flotilla.chaos.schedule.Suite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "compare",
    sortOptions = false,
    description = "Run acks 0, 1 and all under the same faults, and show one table.")
final class CompareCommand implements Callable<Integer> {
  @Option(
      names = "--suite",
      paramLabel = "NAME",
      description = "One that 'chaos list' shows (default: ${DEFAULT-VALUE}).")
  private String suiteName = "partition";

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the operations and the faults (default: ${DEFAULT-VALUE}).")
  private long seed = 1;

  @Mixin private Extent extent = new Extent();
  @Mixin private Setup setup = new Setup();

  /** The first run sets the number of steps, since a time would give each level another. */
  @Override
  public Integer call() throws IOException {
    Suite suite = setup.suite(suiteName);
    Length length = extent.lengthFor(suite, setup);
    List<Run> runs = new ArrayList<>();
    for (Acks acks : Acks.values()) {
      Run run = setup.run(suite, acks, seed, length);
      if (!run.isValid() || Thread.currentThread().isInterrupted()) {
        setup.report(run);
        return Chaos.exitCode(false);
      }
      runs.add(run);
      length = Length.ofSteps(run.steps());
    }
    setup.print(TextReport.table(runs.stream().map(Run::verdict).toList()));
    for (Run run : runs) {
      setup.print("Report: " + run.writeReport() + "\n");
    }
    return Chaos.exitCode(true);
  }
}
