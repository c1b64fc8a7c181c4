package io.flotilla.chaos.cluster;

import static java.util.Objects.requireNonNull;

import io.flotilla.node.launch.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A cluster that the run did not start, and drives by the shell commands of a {@link ClusterFile}.
 * Each command finds its node's id in the variable {@code NODE}.
 */
public final class ForeignCluster implements Cluster {
  private static final String OUTPUT = "commands.log";
  private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(2);

  private final ClusterFile file;
  private final Path folder;

  /** The nodes that each command has yet to be run for, in the order that healing needs. */
  private final Map<String, Set<Integer>> owed = new LinkedHashMap<>();

  /** What the commands print goes to {@code commands.log} in the given folder. */
  public ForeignCluster(ClusterFile file, Path folder) {
    this.file = file;
    this.folder = folder;
    for (String cure : List.of(ClusterFile.RESUME, ClusterFile.RECONNECT, ClusterFile.START)) {
      owed.put(cure, ConcurrentHashMap.newKeySet());
    }
  }

  @Override
  public List<Integer> nodeIds() {
    return List.copyOf(file.addresses().keySet());
  }

  @Override
  public String address(int id) {
    return requireNonNull(file.addresses().get(id));
  }

  @Override
  public String grpcBootstrap() {
    return file.grpcBootstrap();
  }

  @Override
  public Duration failureTimeout() {
    return file.failureTimeout();
  }

  @Override
  public void kill(List<Integer> ids) {
    harm(ClusterFile.KILL, ClusterFile.START, ids);
  }

  @Override
  public void start(List<Integer> ids) {
    cure(ClusterFile.START, ids);
  }

  @Override
  public void pause(List<Integer> ids) {
    harm(ClusterFile.PAUSE, ClusterFile.RESUME, ids);
  }

  @Override
  public void resume(List<Integer> ids) {
    cure(ClusterFile.RESUME, ids);
  }

  @Override
  public void isolate(List<Integer> ids) {
    harm(ClusterFile.ISOLATE, ClusterFile.RECONNECT, ids);
  }

  /** A command that fails does not keep the others from running. */
  @Override
  public void heal() {
    List<ChaosException> failures = new ArrayList<>();
    owed.forEach(
        (cure, ids) -> {
          try {
            cure(cure, List.copyOf(ids));
          } catch (ChaosException e) {
            failures.add(e);
          }
        });
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  /** Leaves the cluster running, and saves its nodes' logs if the file says how. */
  @Override
  public void close() {
    heal();
    if (file.commands().containsKey(ClusterFile.LOG)) {
      Parallel.forEach(nodeIds(), id -> run(ClusterFile.LOG, id, "node-" + id + ".log"));
    }
  }

  /** The cure is owed even if the command fails, since it may have got half of the way. */
  private void harm(String command, String cure, List<Integer> ids) {
    requireNonNull(owed.get(cure)).addAll(ids);
    Parallel.forEach(ids, id -> run(command, id, OUTPUT));
  }

  /** A cure that fails, perhaps at a Ctrl-C, stays owed. */
  private void cure(String command, List<Integer> ids) {
    Parallel.forEach(
        ids,
        id -> {
          run(command, id, OUTPUT);
          requireNonNull(owed.get(command)).remove(id);
        });
  }

  private void run(String command, int id, String outputName) {
    Path output = folder.resolve(outputName);
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", requireNonNull(file.commands().get(command)))
            .directory(file.folder().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()));
    shell.environment().put("NODE", Integer.toString(id));
    try {
      Process process = shell.start();
      process.getOutputStream().close();
      if (!Wait.until(() -> !process.isAlive(), COMMAND_TIMEOUT)) {
        process.destroyForcibly();
        throw new IOException("it took more than " + COMMAND_TIMEOUT.toSeconds() + " s");
      }
      if (process.exitValue() != 0) {
        throw new IOException("it exited with status " + process.exitValue());
      }
    } catch (IOException e) {
      throw new ChaosException(
          "The command %s failed for node %d: %s; see %s."
              .formatted(command, id, e.getMessage(), output),
          e);
    }
  }
}
