package io.flotilla.cli.connect;

import io.flotilla.cli.console.Action;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Output;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.Words;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.cli.local.LocalOptions;
import io.flotilla.client.ClientOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.node.launch.LocalCluster;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that talks to a cluster. */
public abstract class ClusterAction implements Action {
  private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(100);
  private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

  @Option(
      names = {"-b", Bootstrap.OPTION},
      paramLabel = "HOST:PORT",
      description =
          "The gRPC address of a node, or several with commas (default: FLOTILLA_BOOTSTRAP, or"
              + " else the local cluster).")
  private @Nullable String bootstrap;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long a request or a record is retried (default: 15s).")
  private Duration timeout = Duration.ofSeconds(15);

  @Mixin protected Output output = new Output();

  /** Throws {@link WrongUsage} for options that make no sense, before any cluster is asked. */
  protected void check() {}

  protected abstract void run(FlotillaClient client, Terminal terminal);

  protected final Duration timeout() {
    return timeout;
  }

  @Override
  public final void run(Terminal terminal) {
    if (timeout.compareTo(SHORTEST_TIMEOUT) < 0 || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
      throw new WrongUsage("--timeout must be from 100ms to 1d");
    }
    check();
    LocalCluster local = new LocalCluster(LocalOptions.DEFAULT_DIRECTORY);
    ClientOptions options =
        new ClientOptions(
            Bootstrap.choose(bootstrap, terminal.environment(), local).reachable(),
            "flotilla-cli-" + ProcessHandle.current().pid(),
            timeout,
            timeout);
    try (FlotillaClient client = FlotillaClient.connect(options)) {
      run(client, terminal);
    } catch (FlotillaException e) {
      throw new Failure(explain(e), e);
    }
  }

  /** What the cluster said, and the command that tells more. */
  public static String explain(FlotillaException e) {
    String next =
        switch (e.reason()) {
          case UNKNOWN_TOPIC -> "topic list";
          case UNKNOWN_GROUP -> "group list";
          case NOT_LEADER, NOT_ENOUGH_REPLICAS, UNAVAILABLE, TIMED_OUT, UNREACHABLE ->
              "cluster status";
          default -> null;
        };
    return next == null
        ? e.getMessage()
        : "%s; see `%s`.".formatted(Words.clause(e.getMessage()), Words.command(next));
  }
}
