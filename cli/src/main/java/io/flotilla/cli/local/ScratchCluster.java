package io.flotilla.cli.local;

import io.flotilla.cli.console.Failure;
import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/** A cluster on free ports in a temporary directory. Closing it kills the nodes and deletes it. */
public final class ScratchCluster implements AutoCloseable {
  private final Path directory;
  private final LocalCluster cluster;

  /** Lays out the nodes, and starts none. */
  public ScratchCluster(int nodes) {
    int port = FreePorts.row(nodes);
    try {
      directory = Files.createTempDirectory("flotilla-");
    } catch (IOException e) {
      throw new Failure("Cannot make a temporary directory (" + e + ").", e);
    }
    cluster = new LocalCluster(directory);
    cluster.configure(nodes, port, Map.of());
  }

  public LocalCluster cluster() {
    return cluster;
  }

  /** The value for {@code --bootstrap}. */
  public String bootstrap() {
    return String.join(",", cluster.nodeIds().stream().map(cluster::grpcAddress).toList());
  }

  @Override
  public void close() {
    cluster.nodes().forEach(NodeProcess::kill);
    cluster.nodes().forEach(NodeProcess::awaitExit);
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new Failure("Cannot delete " + directory + " (" + e + ").", e);
    }
  }
}
