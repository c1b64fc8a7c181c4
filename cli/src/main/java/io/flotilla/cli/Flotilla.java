package io.flotilla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.flotilla.log.StartException;
import io.flotilla.node.launch.LaunchException;
import io.flotilla.node.launch.NodeRunner;
import io.flotilla.node.settings.SettingsException;
import java.io.IOException;
import java.io.InputStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of the command. Exit 0 is success, 1 is failure, and 2 is wrong usage. */
@Command(
    name = "flotilla",
    description = "A distributed log that Kafka clients use unchanged.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Flotilla.Version.class,
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  flotilla local up                       Run three nodes until Ctrl-C",
      "  flotilla local up --detach              Leave them running",
      "  flotilla local down                     Stop them, and keep the data",
      "  flotilla node start --config FILE       Run one node of a real cluster"
    },
    subcommands = {Flotilla.Local.class, Flotilla.Node.class})
public final class Flotilla {
  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Show the stack trace of an error.")
  private boolean verbose;

  @Command(
      name = "local",
      description = "Run a cluster on this machine.",
      subcommands = {LocalUp.class, LocalDown.class})
  static final class Local {}

  @Command(name = "node", description = "Run one node.", subcommands = NodeStart.class)
  static final class Node {}

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      try (InputStream text = requireNonNull(Flotilla.class.getResourceAsStream("version.txt"))) {
        return new String[] {new String(text.readAllBytes(), UTF_8).strip()};
      }
    }
  }

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    Flotilla root = new Flotilla();
    return new CommandLine(root)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, args) -> wrongUsage(e))
        .setExecutionExceptionHandler((e, command, parsed) -> root.failed(e, command));
  }

  private static int wrongUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    if (!(e instanceof UnmatchedArgumentException) && !command.getSubcommands().isEmpty()) {
      command.usage(command.getErr());
    }
    // picocli says the word twice when a map's entry is malformed.
    String problem = String.valueOf(e.getMessage()).replace("option option", "option");
    command
        .getErr()
        .printf(
            "%s%s; see '%s --help'.%n",
            NodeRunner.ERROR_PREFIX, problem, command.getCommandSpec().qualifiedName());
    UnmatchedArgumentException.printSuggestions(e, command.getErr());
    return ExitCode.USAGE;
  }

  private int failed(Exception e, CommandLine command) {
    boolean expected =
        e instanceof SettingsException
            || e instanceof StartException
            || e instanceof LaunchException;
    if (verbose) {
      e.printStackTrace(command.getErr());
    }
    String sentence = expected ? e.getMessage() : e + " (--verbose shows where).";
    command.getErr().println(NodeRunner.ERROR_PREFIX + sentence);
    return ExitCode.SOFTWARE;
  }
}
