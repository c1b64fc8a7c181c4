package io.flotilla.node.launch;

import static io.flotilla.node.settings.NodeSettings.CLUSTER_PEERS;
import static io.flotilla.node.settings.NodeSettings.LOG_DIRS;
import static io.flotilla.node.settings.NodeSettings.NODE_ID;
import static io.flotilla.node.settings.NodeSettings.PORT;

import io.flotilla.node.settings.Address;
import io.flotilla.node.settings.GrpcSettings;
import io.flotilla.node.settings.HttpSettings;
import io.flotilla.node.settings.Peers;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.settings.SettingsSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A cluster on this machine: node N has the folder {@code node-N}, and the Nth port in a row. */
public final class LocalCluster {
  /** The settings that follow from the layout, and so cannot be chosen. */
  public static final Set<String> LAYOUT_KEYS =
      Set.of(
          NODE_ID.name(),
          PORT.name(),
          GrpcSettings.PORT.name(),
          HttpSettings.PORT.name(),
          LOG_DIRS.name(),
          CLUSTER_PEERS.name());

  private static final String FOLDER_PREFIX = "node-";

  /** The loopback port that one node dials to reach the peer port of another. */
  public interface Route {
    int port(int from, int to, int peerPort);
  }

  private final Path directory;

  public LocalCluster(Path directory) {
    this.directory = directory.toAbsolutePath().normalize();
  }

  public NodeProcess node(int id) {
    return new NodeProcess(directory.resolve(FOLDER_PREFIX + id));
  }

  /** The ids of the nodes that have a folder, in order. */
  public List<Integer> nodeIds() {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(directory)) {
      return entries
          .filter(Files::isDirectory)
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> name.matches(FOLDER_PREFIX + "[1-9][0-9]?"))
          .map(name -> Integer.valueOf(name.substring(FOLDER_PREFIX.length())))
          .sorted(Comparator.naturalOrder())
          .toList();
    } catch (IOException e) {
      throw new LaunchException("Cannot list " + directory + " (" + e + ").", e);
    }
  }

  public List<NodeProcess> nodes() {
    return nodeIds().stream().map(this::node).toList();
  }

  /** What a node's file says, with the variables of the given environment over it. */
  public Settings settings(int id, Map<String, String> environment) {
    return SettingsSources.combine(node(id).readSettings(), environment, Map.of());
  }

  /** The {@code host:port} of a node's first Kafka listener, as its file has it. */
  public String address(int id) {
    return settings(id, Map.of()).listeners().get(0).advertisedAddress();
  }

  /** The same for its first gRPC listener. */
  public String grpcAddress(int id) {
    return settings(id, Map.of()).grpcListeners().get(0).advertisedAddress();
  }

  /**
   * Brings each node's settings file up to date, keeping the other keys that it has. Writes nothing
   * unless the settings of every node are valid.
   */
  public void configure(int nodes, int firstPort, Map<String, String> overrides) {
    configure(nodes, firstPort, overrides, (from, to, port) -> port);
  }

  /** The same, with the nodes reaching each other by a route of the caller's. */
  public void configure(int nodes, int firstPort, Map<String, String> overrides, Route route) {
    Map<String, String> chosen = SettingsSources.normalize(overrides);
    for (String key : chosen.keySet()) {
      if (LAYOUT_KEYS.contains(key)) {
        throw new LaunchException(
            key + " cannot be set: a local cluster derives it from its size, port and directory.");
      }
    }
    if (directory.toString().contains(",")) {
      throw new LaunchException(
          "The path " + directory + " has a comma, which log.dirs cannot hold: choose another.");
    }
    Map<NodeProcess, Map<String, String>> changed = new LinkedHashMap<>();
    for (int id = 1; id <= nodes; id++) {
      Map<String, String> before = node(id).readSettings();
      Map<String, String> keys = new HashMap<>(before);
      keys.putAll(chosen);
      keys.put(NODE_ID.name(), Integer.toString(id));
      keys.put(PORT.name(), Integer.toString(firstPort + id - 1));
      keys.put(LOG_DIRS.name(), node(id).dataDirectory().toString());
      keys.put(CLUSTER_PEERS.name(), peersOf(id, nodes, firstPort, route));
      Settings.of(keys);
      if (!keys.equals(before)) {
        changed.put(node(id), keys);
      }
    }
    changed.forEach(NodeProcess::writeSettings);
  }

  private static String peersOf(int self, int nodes, int firstPort, Route route) {
    Map<Integer, Address> peers = new HashMap<>();
    for (int id = 1; id <= nodes; id++) {
      int port = firstPort + id - 1 + Peers.PORT_DISTANCE;
      peers.put(id, new Address("127.0.0.1", id == self ? port : route.port(self, id, port)));
    }
    return Peers.format(peers);
  }

  /** Stops every node that runs, and keeps the data. */
  public void stop() {
    nodes().forEach(NodeProcess::terminate);
    nodes().forEach(NodeProcess::awaitExit);
  }
}
