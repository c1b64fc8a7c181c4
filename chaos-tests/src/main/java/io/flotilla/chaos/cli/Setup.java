package io.flotilla.chaos.cli;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.cluster.ClusterFile;
import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.report.TextReport;
import io.flotilla.chaos.run.Length;
import io.flotilla.chaos.run.Plan;
import io.flotilla.chaos.run.Run;
import io.flotilla.chaos.run.Subject;
import io.flotilla.chaos.schedule.Suite;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The options that every command with runs has, and the running itself. */
final class Setup {
  private static final String EVERY_SUITE = "all";
  private static final int MAX_RATE = 200_000;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec spec;

  @Option(
      names = "--workload",
      paramLabel = "NAME",
      description = "One that 'chaos list' shows (default: ${DEFAULT-VALUE}).")
  private Workload workload = Workload.APPEND;

  @Option(
      names = "--client",
      paramLabel = "kafka|flotilla|both",
      description =
          "Whose client writes and reads (default: both, or kafka for a cluster with no gRPC).")
  private @Nullable ClientChoice client;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "FAULT",
      description = "Use only these faults of the suite.")
  private List<Fault> only = new ArrayList<>();

  @Option(names = "--nodes", paramLabel = "3|5", description = "The nodes to start (default: 3).")
  private @Nullable Integer nodes;

  @Option(
      names = "--cluster",
      paramLabel = "FILE",
      description = "Start no nodes, and drive the cluster that this file describes.")
  private @Nullable Path clusterFile;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "The records to send each second (default: ${DEFAULT-VALUE}).")
  private int rate = 6_000;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where each run gets a folder (default: ${DEFAULT-VALUE}).")
  private Path out = Path.of("chaos-reports");

  private @Nullable Subject subject;

  /** The suite of that name or all of them, cut down to the faults that are wanted and possible. */
  List<Suite> suites(String name) {
    require(rate >= 100 && rate <= MAX_RATE, "--rate must be from 100 to " + MAX_RATE);
    List<Suite> named =
        name.strip().equalsIgnoreCase(EVERY_SUITE) ? Suite.ALL : List.of(suiteNamed(name));
    List<Suite> wanted = having(named, fault -> only.isEmpty() || only.contains(fault));
    for (Fault fault : only) {
      require(
          !having(named, fault::equals).isEmpty(),
          "The suite " + name + " has no fault " + fault.name());
      require(isPossible(fault), needs(fault));
    }
    List<Suite> possible = having(wanted, this::isPossible);
    require(!possible.isEmpty(), needs(wanted.get(0).faults().get(0)));
    return possible;
  }

  Suite suite(String name) {
    return suites(suiteNamed(name).name()).get(0);
  }

  /** Carries out a run, with a line on the error stream for each thing that happens. */
  Run run(Suite suite, Acks acks, long seed, Length length) throws IOException {
    PrintWriter err = commandLine().getErr();
    require(
        acks == Acks.ALL || workload == Workload.APPEND,
        "The workload " + workload + " runs only at acks=all");
    err.printf(
        "Workload %s, client %s, suite %s on %d nodes, acks=%s, seed %d%n",
        workload, client(), suite, subject().size(), acks, seed);
    long start = System.nanoTime();
    return run(
        suite,
        acks,
        seed,
        length,
        line -> err.printf(Locale.ROOT, "%7.1f s  %s%n", (System.nanoTime() - start) / 1e9, line));
  }

  Run run(Suite suite, Acks acks, long seed, Length length, Consumer<String> commentary)
      throws IOException {
    return Run.of(
        new Plan(subject(), workload, client(), suite, acks, seed, length, rate), out, commentary);
  }

  /** Prints a run's verdict, and writes its report. */
  void report(Run run) throws IOException {
    print(TextReport.of(run.verdict()));
    print("Report: " + run.writeReport() + "\n");
  }

  void print(String text) {
    commandLine().getOut().print(text);
    commandLine().getOut().flush();
  }

  void require(boolean condition, String problem) {
    if (!condition) {
      throw new ParameterException(commandLine(), problem);
    }
  }

  private ClientChoice client() {
    if (client == null) {
      return subject().hasGrpc() ? ClientChoice.BOTH : ClientChoice.KAFKA;
    }
    require(
        client == ClientChoice.KAFKA || subject().hasGrpc(),
        "--client " + client + " needs a line like grpc = host1:9192 in the cluster's file");
    return client;
  }

  private Subject subject() {
    if (subject == null && clusterFile != null) {
      require(nodes == null, "--nodes cannot go with --cluster, whose file names the nodes");
      subject = new Subject.Foreign(ClusterFile.read(clusterFile));
    } else if (subject == null) {
      require(nodes == null || nodes == 3 || nodes == 5, "--nodes must be 3 or 5");
      subject = new Subject.Own(Objects.requireNonNullElse(nodes, 3));
    }
    return subject;
  }

  private Suite suiteNamed(String name) {
    try {
      return Words.oneOf(name, Suite.ALL, Suite::name);
    } catch (TypeConversionException e) {
      throw new ParameterException(commandLine(), "The suite " + e.getMessage(), e);
    }
  }

  private boolean isPossible(Fault fault) {
    return subject().abilities().contains(fault.needs());
  }

  private static String needs(Fault fault) {
    return "The fault " + fault.name() + " needs " + fault.needs().requirement();
  }

  private static List<Suite> having(List<Suite> suites, Predicate<Fault> kept) {
    return suites.stream()
        .map(suite -> suite.only(kept))
        .filter(suite -> !suite.faults().isEmpty())
        .toList();
  }

  private CommandLine commandLine() {
    return requireNonNull(spec).commandLine();
  }
}
