package io.flotilla.node.launch;

import static io.flotilla.node.settings.NodeSettings.CLUSTER_PEERS;
import static io.flotilla.node.settings.NodeSettings.LOG_DIRS;
import static io.flotilla.node.settings.NodeSettings.NODE_ID;
import static io.flotilla.node.settings.NodeSettings.PORT;

import io.flotilla.node.settings.Address;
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
      Set.of(NODE_ID.name(), PORT.name(), LOG_DIRS.name(), CLUSTER_PEERS.name());

  private static final String FOLDER_PREFIX = "node-";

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

  /**
   * Brings each node's settings file up to date, keeping the other keys that it has. Writes nothing
   * unless the settings of every node are valid.
   */
  public void configure(int nodes, int firstPort, Map<String, String> overrides) {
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
    Map<Integer, Address> peers = new HashMap<>();
    for (int id = 1; id <= nodes; id++) {
      peers.put(id, new Address("127.0.0.1", firstPort + id - 1 + Peers.PORT_DISTANCE));
    }
    Map<NodeProcess, Map<String, String>> changed = new LinkedHashMap<>();
    for (int id = 1; id <= nodes; id++) {
      Map<String, String> before = node(id).readSettings();
      Map<String, String> keys = new HashMap<>(before);
      keys.putAll(chosen);
      keys.put(NODE_ID.name(), Integer.toString(id));
      keys.put(PORT.name(), Integer.toString(firstPort + id - 1));
      keys.put(LOG_DIRS.name(), node(id).dataDirectory().toString());
      keys.put(CLUSTER_PEERS.name(), Peers.format(peers));
      Settings.of(keys);
      if (!keys.equals(before)) {
        changed.put(node(id), keys);
      }
    }
    changed.forEach(NodeProcess::writeSettings);
  }

  /** Stops every node that runs, and keeps the data. */
  public void stop() {
    nodes().forEach(NodeProcess::terminate);
    nodes().forEach(NodeProcess::awaitExit);
  }
}
