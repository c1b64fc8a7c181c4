package io.flotilla.cli.local;

import io.flotilla.cli.console.Action;
import io.flotilla.cli.console.Output;
import io.flotilla.cli.console.Table;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.Words;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.launch.Launcher;
import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeProcess;
import io.flotilla.node.settings.Listener;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.settings.Peers;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.settings.SettingsSources;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code flotilla local up}. */
@Command(
    name = "up",
    description = {
      "Start a cluster on this machine, with one process for each node, and run until Ctrl-C.",
      "Run again, it starts the nodes that are down, with the size, ports and settings they had."
    },
    footer = {
      "  flotilla local up",
      "  flotilla local up --detach --nodes 5 --port 19092 --dir /tmp/demo",
      "  flotilla local up --set num.partitions=6 --set min.insync.replicas=3"
    })
final class LocalUp implements Action {
  private static final int DEFAULT_NODES = 3;
  private static final int MAX_NODES = 25;
  private static final int DEFAULT_PORT = 9092;
  private static final int ANY_PORT = 0;

  @Option(names = "--nodes", paramLabel = "N", description = "How many nodes (default: 3).")
  private @Nullable Integer nodes;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description =
          "The first node's Kafka port; the others follow it. 0 picks free ports (default: 9092).")
  private @Nullable Integer port;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting for every node, which is kept for later runs. May be repeated.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  @Option(
      names = "--detach",
      description = "Return once every node serves, and leave them running.")
  private boolean detach;

  @Mixin private LocalOptions options = new LocalOptions();
  @Mixin private Output output = new Output();

  @Override
  public void run(Terminal terminal) {
    PrintWriter err = terminal.err();
    LocalCluster cluster = options.cluster();
    int size = size(cluster);
    cluster.configure(size, firstPort(cluster, size), overrides);
    Map<String, String> environment = nodeEnvironment(terminal);
    Settings first = cluster.settings(1, environment);
    first.notices().forEach(err::println);

    long down = cluster.nodes().stream().filter(node -> !node.isServing()).count();
    if (down > 0) {
      err.printf("Starting %d of %d nodes in %s ...%n", down, size, options.directory());
    }
    if (down < size && !overrides.isEmpty()) {
      err.println("A node that is already running takes new settings at its next start.");
    }
    Runnable start =
        () -> {
          List<NodeProcess> started = new Launcher(environment, detach).start(cluster.nodes());
          output.print(terminal, table(cluster, started, environment));
          suggest(first, err);
        };
    if (detach) {
      start.run();
    } else {
      new Foreground(options, err).run(start);
    }
  }

  private int size(LocalCluster cluster) {
    if (nodes != null && (nodes < 1 || nodes > MAX_NODES)) {
      throw new WrongUsage("--nodes must be from 1 to " + MAX_NODES);
    }
    Optional<Integer> existing =
        saved(cluster).map(settings -> settings.hostConfig().founders().size());
    if (nodes != null && existing.isPresent() && !existing.get().equals(nodes)) {
      throw new WrongUsage(
          "The cluster in %s has %d nodes and cannot be resized, so choose another --dir"
              .formatted(options.directory(), existing.get()));
    }
    return nodes != null ? nodes : existing.orElse(DEFAULT_NODES);
  }

  private int firstPort(LocalCluster cluster, int size) {
    int existing =
        saved(cluster)
            .map(settings -> settings.get(NodeSettings.PORT) - (settings.nodeId() - 1))
            .orElse(DEFAULT_PORT);
    boolean running = cluster.nodes().stream().anyMatch(NodeProcess::isRunning);
    if (port == null || port == existing || (port == ANY_PORT && running)) {
      return existing;
    }
    int highest = 65_535 - Peers.PORT_DISTANCE - (size - 1);
    if (port > highest) {
      throw new WrongUsage("--port must be from 0 to " + highest);
    }
    if (running) {
      throw new WrongUsage(
          "The cluster is running on port %d, so first run: %s"
              .formatted(existing, options.command("down")));
    }
    return port == ANY_PORT ? FreePorts.row(size) : port;
  }

  /** The settings that an earlier run left, from the first node that still has them. */
  private static Optional<Settings> saved(LocalCluster cluster) {
    return cluster.nodeIds().stream()
        .filter(id -> Files.exists(cluster.node(id).settingsFile()))
        .findFirst()
        .map(id -> cluster.settings(id, Map.of()));
  }

  /** A flag beats the environment, so the nodes do not get the variables that flags decide. */
  private Map<String, String> nodeEnvironment(Terminal terminal) {
    Set<String> decided = new HashSet<>(LocalCluster.LAYOUT_KEYS);
    decided.addAll(SettingsSources.normalize(overrides).keySet());
    return SettingsSources.without(terminal.environment(), decided::contains);
  }

  private Table<Integer> table(
      LocalCluster cluster, List<NodeProcess> started, Map<String, String> environment) {
    return Table.of(cluster.nodeIds())
        .column("node", id -> id)
        .column("kafka", id -> address(cluster.settings(id, environment).listeners()))
        .column("grpc", id -> address(cluster.settings(id, environment).grpcListeners()))
        .column("http", id -> cluster.settings(id, environment).httpAddress())
        .column("pid", id -> cluster.node(id).process().map(ProcessHandle::pid))
        .column("status", id -> started.contains(cluster.node(id)) ? "started" : "already up")
        .column(
            "log", id -> options.directory().resolve(cluster.node(id) + "/node.log").toString());
  }

  private void suggest(Settings node, PrintWriter err) {
    String where = options.isDefault() ? "" : " -b " + address(node.grpcListeners());
    err.printf(
        """

        Write a record, and read it back:
          echo hello | %1$s
          %2$s
        Or point a Kafka client at %3$s:
          kcat -b %3$s -C -t greetings -e
          kafka-topics.sh --bootstrap-server %3$s --describe

        To stop the cluster and keep its data: %4$s
        """,
        Words.command("produce greetings" + where),
        Words.command("consume greetings --to-end" + where),
        address(node.listeners()),
        detach ? options.command("down") : "Ctrl-C");
  }

  private static String address(List<Listener> listeners) {
    return listeners.get(0).advertisedAddress();
  }
}
