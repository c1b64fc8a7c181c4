package io.flotilla.bench.cluster;

import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.launch.LocalCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Flotilla, started as its users start it. */
public final class FlotillaBrokers implements Brokers {
  private final Path command;
  private final Path folder;
  private final LocalCluster cluster;
  private final int size;

  /** Writes the settings, and starts nothing yet. */
  public FlotillaBrokers(Path command, Path folder, int size) {
    this.command = command;
    this.folder = folder;
    this.size = size;
    cluster = new LocalCluster(folder);
    cluster.configure(size, FreePorts.row(size), Map.of());
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public String address(int id) {
    return cluster.address(id);
  }

  public String grpcBootstrap() {
    return String.join(",", ids().stream().map(cluster::grpcAddress).toList());
  }

  @Override
  public Optional<ProcessHandle> process(int id) {
    return cluster.node(id).process();
  }

  @Override
  public void start() {
    Programs.run(
        List.of(command.toString(), "local", "up", "--detach", "--dir", folder.toString()),
        folder.resolve("up.log"));
  }
}
