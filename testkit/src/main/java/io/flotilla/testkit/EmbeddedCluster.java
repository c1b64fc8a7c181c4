package io.flotilla.testkit;

import static java.util.stream.Collectors.joining;

import io.flotilla.log.disk.Disk;
import io.flotilla.node.Node;
import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.settings.Peers;
import io.flotilla.node.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster whose nodes run in this JVM, on free loopback ports. Ids start at 1. A node keeps its
 * ports, its directory and its disk over restarts. The names in {@code log.dirs} are taken relative
 * to that directory. For use from one thread.
 */
public final class EmbeddedCluster implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofSeconds(60);
  private static final String HOST = "127.0.0.1";

  /** Small, so that a test neither fills the disk nor waits for files to be preallocated. */
  private static final Map<String, String> TEST_DEFAULTS =
      Map.of(NodeSettings.JOURNAL_FILE_BYTES.name(), Integer.toString(1 << 20));

  private final Map<Integer, Settings> settings = new TreeMap<>();
  private final Map<Integer, Disk> disks = new HashMap<>();
  private final Map<Integer, Node> running = new TreeMap<>();

  private EmbeddedCluster(
      Path directory, int nodes, Map<String, String> overrides, IntFunction<Disk> diskOfNode) {
    int portOfNodeZero = FreePorts.row(nodes) - 1;
    String peers =
        IntStream.rangeClosed(1, nodes)
            .mapToObj(id -> id + "@" + HOST + ":" + (portOfNodeZero + id + Peers.PORT_DISTANCE))
            .collect(joining(","));
    for (int id = 1; id <= nodes; id++) {
      Map<String, String> keys = new HashMap<>(TEST_DEFAULTS);
      keys.putAll(overrides);
      keys.put(NodeSettings.NODE_ID.name(), Integer.toString(id));
      keys.put(NodeSettings.PORT.name(), Integer.toString(portOfNodeZero + id));
      Path home = directory.resolve("node-" + id);
      keys.put(
          NodeSettings.LOG_DIRS.name(),
          Stream.of(overrides.getOrDefault(NodeSettings.LOG_DIRS.name(), "").split(","))
              .map(name -> home.resolve(name.strip()).toString())
              .collect(joining(",")));
      keys.put(NodeSettings.CLUSTER_PEERS.name(), peers);
      settings.put(id, Settings.of(keys));
      disks.put(id, diskOfNode.apply(id));
    }
  }

  /** Starts the nodes under the given directory, and returns once they all serve. */
  public static EmbeddedCluster start(Path directory, int nodes, Map<String, String> settings) {
    return start(directory, nodes, settings, id -> Disk.local());
  }

  /** The same, with each node's files going through the disk that is given for its id. */
  public static EmbeddedCluster start(
      Path directory, int nodes, Map<String, String> settings, IntFunction<Disk> disks) {
    EmbeddedCluster cluster = new EmbeddedCluster(directory, nodes, settings, disks);
    try {
      cluster.startStopped();
      return cluster;
    } catch (RuntimeException e) {
      try (cluster) {
        throw e;
      }
    }
  }

  /** Lays out a cluster, and starts none of its nodes. */
  public static EmbeddedCluster prepare(Path directory, int nodes, Map<String, String> settings) {
    return new EmbeddedCluster(directory, nodes, settings, id -> Disk.local());
  }

  public List<Integer> nodeIds() {
    return List.copyOf(settings.keySet());
  }

  public Settings settings(int id) {
    return present(settings.get(id), id, "in the cluster");
  }

  /** The {@code host:port} of a node's Kafka listener. */
  public String address(int id) {
    return settings(id).listeners().get(0).advertisedAddress();
  }

  /** The value for a client's {@code bootstrap.servers}. */
  public String bootstrap() {
    return nodeIds().stream().map(this::address).collect(joining(","));
  }

  /** The {@code host:port} of a node's gRPC listener. */
  public String grpcAddress(int id) {
    return settings(id).grpcListeners().get(0).advertisedAddress();
  }

  /** The addresses for {@code FlotillaClient.connect}. */
  public String grpcBootstrap() {
    return nodeIds().stream().map(this::grpcAddress).collect(joining(","));
  }

  /** The {@code host:port} of a node's health checks, metrics and console. */
  public String httpAddress(int id) {
    return settings(id).httpAddress();
  }

  /** A node that is running. */
  public Node node(int id) {
    return present(running.get(id), id, "running");
  }

  /** Starts a node, and does not wait for it to serve. */
  public Node launch(int id) {
    Node node =
        Node.start(
            settings(id), present(disks.get(id), id, "in the cluster"), InstantSource.system());
    running.put(id, node);
    return node;
  }

  /** Starts a node, and returns once it serves. */
  public void start(int id) {
    awaitServing(List.of(launch(id)));
  }

  /** Starts the nodes that are down, with their data, and returns once every node serves. */
  public void startStopped() {
    nodeIds().stream().filter(id -> !running.containsKey(id)).toList().forEach(this::launch);
    awaitServing(List.copyOf(running.values()));
  }

  /** Stops a node as SIGTERM does: it hands over its leaderships first. */
  public void stop(int id) {
    node(id).close();
    running.remove(id);
  }

  /** Stops a node with no hand-over, so that to the others it looks like a crash. */
  public void halt(int id) {
    node(id).halt();
    running.remove(id);
  }

  /** Halts the nodes, and leaves their files. */
  @Override
  public void close() {
    List.copyOf(running.keySet()).forEach(this::halt);
  }

  private static void awaitServing(List<Node> nodes) {
    CompletableFuture.allOf(nodes.stream().map(Node::serving).toArray(CompletableFuture<?>[]::new))
        .orTimeout(START_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private static <T> T present(@Nullable T value, int id, String state) {
    if (value == null) {
      throw new IllegalArgumentException("node " + id + " is not " + state);
    }
    return value;
  }
}
