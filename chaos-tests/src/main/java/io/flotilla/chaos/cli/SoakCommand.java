package io.flotilla.chaos.cli;

import io.flotilla.chaos.cluster.Folders;
import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.run.Length;
import io.flotilla.chaos.run.Run;
import io.flotilla.chaos.schedule.Suite;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    sortOptions = false,
    description = "Run many seeds at acks=all, and keep the folders of only those that fail.")
final class SoakCommand implements Callable<Integer> {
  @Option(
      names = "--suite",
      paramLabel = "NAME",
      description = "One that 'chaos list' shows (default: ${DEFAULT-VALUE}).")
  private String suiteName = Suite.MIXED.name();

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The first seed (default: ${DEFAULT-VALUE}).")
  private long firstSeed = 1;

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "How many seeds to run (default: ${DEFAULT-VALUE}).")
  private int seeds = 20;

  @Option(
      names = "--faults",
      paramLabel = "N",
      description = "The least faults in all (default: ${DEFAULT-VALUE}).")
  private int faults = 1_000;

  @Option(
      names = "--records",
      paramLabel = "N",
      description = "The least acknowledged records in all (default: ${DEFAULT-VALUE}).")
  private long records = 10_000_000;

  @Option(names = "--keep-going", description = "Go on after a seed that is not valid.")
  private boolean keepGoing;

  @Mixin private Setup setup = new Setup();

  @Override
  public Integer call() throws IOException {
    setup.require(seeds > 0, "--seeds must be at least 1");
    setup.require(faults >= 0 && records >= 0, "--faults and --records cannot be negative");
    Suite suite = setup.suite(suiteName);
    long start = System.nanoTime();
    List<Run> runs = new ArrayList<>();
    while (runs.size() < seeds && !Thread.currentThread().isInterrupted()) {
      long seed = firstSeed + runs.size();
      Run run = setup.run(suite, Acks.ALL, seed, shareOfNext(runs), line -> {});
      runs.add(run);
      setup.print("Seed %d: %s%n".formatted(seed, summary(List.of(run))));
      if (run.isValid()) {
        Folders.delete(run.folder());
        continue;
      }
      setup.report(run);
      if (!keepGoing) {
        break;
      }
    }
    long valid = runs.stream().filter(Run::isValid).count();
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
    setup.print(
        "%d of %d seeds valid in %d s: %s%n".formatted(valid, seeds, seconds, summary(runs)));
    return Chaos.exitCode(valid == seeds);
  }

  /** Each seed takes an even share of what is left to do. */
  private Length shareOfNext(List<Run> done) {
    double left = seeds - done.size();
    return new Length(
        Duration.ZERO,
        0,
        (int) Math.ceil((faults - faultsOf(done)) / left),
        (long) Math.ceil((records - recordsOf(done)) / left));
  }

  private static String summary(List<Run> runs) {
    return String.format(
        Locale.ROOT,
        "%,d faults, %,d acknowledged records, %,d anomalies",
        faultsOf(runs),
        recordsOf(runs),
        runs.stream().mapToInt(run -> run.verdict().anomalies().size()).sum());
  }

  private static int faultsOf(List<Run> runs) {
    return runs.stream().mapToInt(run -> run.verdict().faults().size()).sum();
  }

  private static long recordsOf(List<Run> runs) {
    return runs.stream().mapToLong(run -> run.verdict().totals().acknowledged()).sum();
  }
}
