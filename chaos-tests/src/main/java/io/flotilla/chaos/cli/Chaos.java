package io.flotilla.chaos.cli;

import io.flotilla.chaos.cluster.ChaosException;
import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of the command. Exit 0 is a valid history, 1 is anything less, and 2 is wrong usage. */
@Command(
    name = "chaos",
    description = "Runs a cluster through faults, and checks what its clients saw.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  chaos run --suite kill --acks all --time 60s --seed 7",
      "  chaos run --suite all",
      "  chaos run --workload compaction --suite absence",
      "  chaos run --client flotilla --suite partition",
      "  chaos compare"
    },
    subcommands = {
      ListCommand.class,
      RunCommand.class,
      CheckCommand.class,
      CompareCommand.class,
      SoakCommand.class
    })
public final class Chaos {
  private static final String ERROR_PREFIX = "chaos: ";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    // After a signal the JVM ends when its hooks do, so this one waits for the run to clean up.
    Thread main = Thread.currentThread();
    CompletableFuture<Integer> status = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  main.interrupt();
                  status.join();
                }));
    try {
      status.complete(commandLine().execute(args));
    } finally {
      status.complete(ExitCode.SOFTWARE);
    }
    System.exit(status.join());
  }

  static CommandLine commandLine() {
    return new CommandLine(new Chaos())
        .setExpandAtFiles(false)
        .registerConverter(Duration.class, Words::duration)
        .registerConverter(Acks.class, Words::acks)
        .registerConverter(Workload.class, Words::workload)
        .registerConverter(ClientChoice.class, Words::client)
        .registerConverter(Fault.class, Words::fault)
        .setParameterExceptionHandler((e, args) -> wrongUsage(e))
        .setExecutionExceptionHandler(
            (e, command, parsed) -> {
              if (!(e instanceof ChaosException || e instanceof IOException)) {
                throw e;
              }
              command.getErr().println(ERROR_PREFIX + e.getMessage());
              return ExitCode.SOFTWARE;
            });
  }

  static int exitCode(boolean valid) {
    return valid ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static int wrongUsage(ParameterException e) {
    PrintWriter err = e.getCommandLine().getErr();
    String command = e.getCommandLine().getCommandSpec().qualifiedName();
    err.println(ERROR_PREFIX + e.getMessage() + "; see '" + command + " --help'.");
    UnmatchedArgumentException.printSuggestions(e, err);
    return ExitCode.USAGE;
  }
}
