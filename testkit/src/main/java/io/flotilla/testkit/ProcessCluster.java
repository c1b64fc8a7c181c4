package io.flotilla.testkit;

import static java.util.stream.Collectors.joining;

import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.launch.Launcher;
import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeProcess;
import io.flotilla.node.settings.SettingsSources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A cluster with one process for each node, on free loopback ports, for tests that need a real
 * crash. The nodes run on this JVM's class path, with the flags of a production node. Ids start at
 * 1. For use from one thread.
 */
public final class ProcessCluster implements AutoCloseable {
  private final LocalCluster cluster;
  private final Launcher launcher =
      new Launcher(SettingsSources.without(System.getenv(), key -> true), false);
  private final Thread killAtExit = new Thread(this::killAll, "flotilla-kill-nodes");

  private ProcessCluster(Path directory) {
    cluster = new LocalCluster(directory);
  }

  /** Starts the nodes under the given directory, and returns once they all serve. */
  public static ProcessCluster start(Path directory, int nodes, Map<String, String> settings) {
    ProcessCluster started = new ProcessCluster(directory);
    started.cluster.configure(nodes, FreePorts.row(nodes), settings);
    Runtime.getRuntime().addShutdownHook(started.killAtExit);
    started.startStopped();
    return started;
  }

  public List<Integer> nodeIds() {
    return cluster.nodeIds();
  }

  /** The {@code host:port} of a node's Kafka listener. */
  public String address(int id) {
    return cluster.address(id);
  }

  /** The value for a client's {@code bootstrap.servers}. */
  public String bootstrap() {
    return nodeIds().stream().map(this::address).collect(joining(","));
  }

  /** The {@code host:port} of a node's gRPC listener. */
  public String grpcAddress(int id) {
    return cluster.grpcAddress(id);
  }

  /** The addresses for {@code FlotillaClient.connect}. */
  public String grpcBootstrap() {
    return nodeIds().stream().map(this::grpcAddress).collect(joining(","));
  }

  /** The {@code host:port} of a node's health checks, metrics and console. */
  public String httpAddress(int id) {
    return cluster.settings(id, Map.of()).httpAddress();
  }

  public boolean isRunning(int id) {
    return cluster.node(id).isRunning();
  }

  /** Starts the nodes that are down, with their data, and returns once every node serves. */
  public void startStopped() {
    launcher.start(cluster.nodes());
  }

  /** Sends SIGTERM, and returns once the node has exited. */
  public void stop(int id) {
    cluster.node(id).terminate();
    cluster.node(id).awaitExit();
  }

  /** Sends SIGKILL to the nodes at once, and returns once they are gone. */
  public void kill(int... ids) {
    List<NodeProcess> nodes = Arrays.stream(ids).mapToObj(cluster::node).toList();
    nodes.forEach(NodeProcess::kill);
    nodes.forEach(NodeProcess::awaitExit);
  }

  /** Freezes a node with SIGSTOP. Its connections stay open, and nothing answers on them. */
  public void pause(int id) {
    cluster.node(id).pause();
  }

  public void resume(int id) {
    cluster.node(id).resume();
  }

  /** All that a node has logged, over all of its starts. */
  public String log(int id) {
    try {
      return Files.readString(cluster.node(id).logFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Kills the nodes, and leaves their files. */
  @Override
  public void close() {
    killAll();
    Runtime.getRuntime().removeShutdownHook(killAtExit);
  }

  private void killAll() {
    kill(nodeIds().stream().mapToInt(Integer::intValue).toArray());
  }
}
