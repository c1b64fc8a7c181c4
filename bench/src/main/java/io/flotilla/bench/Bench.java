package io.flotilla.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.bench.cluster.BenchException;
import io.flotilla.bench.work.Workloads;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command. Progress goes to stderr, and the table to stdout. */
@Command(
    name = "bench",
    description =
        "Measures Flotilla beside Apache Kafka, one cluster at a time, and prints medians, ranges and ratios.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  bench",
      "  bench --rounds 1 --sides flotilla,kafka small bulk",
      "  bench --sides grpc,flotilla small bulk paced consume"
    })
public final class Bench implements Callable<Integer> {
  @Mixin final Plan plan = new Plan();

  @Option(names = "--list", description = "Show the workloads.")
  boolean list;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final PrintWriter out;
  private final PrintWriter err;

  private Bench(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  public static void main(String[] args) {
    System.exit(
        run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  static int run(PrintWriter out, PrintWriter err, String... args) {
    return new CommandLine(new Bench(out, err))
        .setOut(out)
        .setErr(err)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .execute(args);
  }

  @Override
  public Integer call() {
    if (list) {
      Workloads.all()
          .forEach(
              it ->
                  out.printf(
                      "%-14s %-5s %s%n",
                      it.name(), Workloads.MAIN.contains(it) ? "main" : "more", it.description()));
      return ExitCode.OK;
    }
    Results results = new Results();
    try {
      err.printf(
          "Measuring %d workloads on Java %s and %d cores.%n",
          plan.workloads().size(), Runtime.version(), Runtime.getRuntime().availableProcessors());
      for (int round = 1; round <= plan.rounds; round++) {
        for (Side side : plan.turnsIn(round)) {
          new Turn(plan, side, results, err).take();
        }
      }
      return ExitCode.OK;
    } catch (BenchException | IOException e) {
      err.println("bench: " + (e instanceof IOException ? e : e.getMessage()));
      return ExitCode.SOFTWARE;
    } finally {
      if (!results.rows().isEmpty()) {
        out.append(Table.of(results, plan.sides)).flush();
      }
    }
  }
}
