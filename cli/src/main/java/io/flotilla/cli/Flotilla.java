package io.flotilla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.flotilla.cli.cluster.ClusterCommands;
import io.flotilla.cli.console.Action;
import io.flotilla.cli.console.ClosedPipe;
import io.flotilla.cli.console.Converters;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.Words;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.cli.demo.Demo;
import io.flotilla.cli.group.GroupCommands;
import io.flotilla.cli.local.LocalCommands;
import io.flotilla.cli.local.NodeCommands;
import io.flotilla.cli.perf.PerfCommands;
import io.flotilla.cli.records.Consume;
import io.flotilla.cli.records.Produce;
import io.flotilla.cli.topic.TopicCommands;
import io.flotilla.log.StartException;
import io.flotilla.node.launch.LaunchException;
import io.flotilla.node.launch.NameCache;
import io.flotilla.node.launch.NodeRunner;
import io.flotilla.node.settings.SettingsException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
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
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  flotilla local up --detach",
      "  echo hello | flotilla produce greetings",
      "  flotilla consume greetings --to-end",
      "  flotilla local down"
    })
public final class Flotilla {
  private static final List<Class<?>> COMMANDS =
      List.of(
          Produce.class,
          Consume.class,
          TopicCommands.class,
          GroupCommands.class,
          ClusterCommands.class,
          PerfCommands.class,
          LocalCommands.class,
          NodeCommands.class,
          Demo.class,
          WarmUp.class,
          Completion.class);

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Show the stack trace of an error.")
  private boolean verbose;

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      try (InputStream text = requireNonNull(Flotilla.class.getResourceAsStream("version.txt"))) {
        return new String[] {new String(text.readAllBytes(), UTF_8).strip()};
      }
    }
  }

  public static void main(String[] args) {
    NameCache.shorten();
    Terminal terminal = Terminal.ofProcess();
    terminal.stop().exit(run(terminal, args));
  }

  /** Runs one command line, and returns its exit status. */
  static int run(Terminal terminal, String... args) {
    Flotilla root = new Flotilla();
    // picocli reads every annotation of each command that it is given, so it gets only one.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(it -> args.length > 0 && it.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    return root.parser(named.isEmpty() ? COMMANDS : named)
        .setOut(new PrintWriter(terminal.out(), true, UTF_8))
        .setErr(terminal.err())
        .setParameterExceptionHandler((e, all) -> wrongUsage(e))
        .setExecutionStrategy(parsed -> root.execute(parsed, terminal))
        .execute(args);
  }

  /** The whole tree of commands. */
  static CommandLine commands() {
    return new Flotilla().parser(COMMANDS);
  }

  private CommandLine parser(List<Class<?>> commands) {
    CommandLine parser = new CommandLine(this);
    commands.forEach(parser::addSubcommand);
    Converters.register(parser);
    return parser.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
  }

  private int execute(ParseResult parsed, Terminal terminal) {
    Integer helped = CommandLine.executeHelpRequest(parsed);
    if (helped != null) {
      return helped;
    }
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine last = path.get(path.size() - 1);
    if (!(last.getCommand() instanceof Action action)) {
      last.usage(terminal.err());
      throw new ParameterException(last, "Missing required subcommand");
    }
    // Java has already replaced the bytes, so a key or a name would silently be another one.
    if (parsed.originalArgs().stream().anyMatch(word -> word.indexOf('\uFFFD') >= 0)) {
      throw new ParameterException(
          last, "An argument is not text in this locale, so use a UTF-8 one");
    }
    try {
      action.run(terminal);
      return ExitCode.OK;
    } catch (ClosedPipe e) {
      return ExitCode.OK;
    } catch (WrongUsage e) {
      throw new ParameterException(last, e.getMessage(), e);
    } catch (RuntimeException e) {
      return failed(e, terminal);
    }
  }

  private static int wrongUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    // picocli doubles a word for a map's entry, and has a prefix of its own for groups of options.
    String problem =
        String.valueOf(e.getMessage())
            .replace("option option", "option")
            .replaceFirst("^Error: ", "");
    command
        .getErr()
        .printf(
            "%s%s; see '%s --help'.%n",
            NodeRunner.ERROR_PREFIX,
            Words.printable(problem),
            command.getCommandSpec().qualifiedName());
    UnmatchedArgumentException.printSuggestions(e, command.getErr());
    return ExitCode.USAGE;
  }

  private int failed(RuntimeException e, Terminal terminal) {
    boolean expected =
        e instanceof Failure
            || e instanceof SettingsException
            || e instanceof StartException
            || e instanceof LaunchException;
    if (verbose) {
      e.printStackTrace(terminal.err());
    }
    terminal.note(
        NodeRunner.ERROR_PREFIX + (expected ? e.getMessage() : e + " (--verbose shows where)."));
    return ExitCode.SOFTWARE;
  }
}
