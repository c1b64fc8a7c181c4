package io.flotilla.bench.cluster;

import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.launch.Launcher;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.Uuid;

/** Apache Kafka on this JVM's Java. Each node is a broker and a controller. */
public final class KafkaBrokers implements Brokers {
  /** The heap and the collector that kafka-server-start.sh chooses. */
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-Xms1G",
          "-Xmx1G",
          "-XX:+UseG1GC",
          "-XX:MaxGCPauseMillis=20",
          "-XX:InitiatingHeapOccupancyPercent=35",
          "-XX:+ExplicitGCInvokesConcurrent");

  private final Path jars;
  private final Path folder;
  private final int size;
  private final int firstPort;
  private final Map<Integer, Process> started = new ConcurrentHashMap<>();

  /** Writes the settings and formats the storage, and starts nothing yet. */
  public KafkaBrokers(Path jars, Path folder, int size, Map<String, String> settings) {
    this.jars = jars;
    this.folder = folder;
    this.size = size;
    firstPort = FreePorts.row(2 * size);
    String clusterId = Uuid.randomUuid().toString();
    for (int id : ids()) {
      configure(id, settings);
      Programs.run(
          java(
              List.of("-XX:TieredStopAtLevel=1"),
              "kafka.tools.StorageTool",
              "format",
              "--cluster-id",
              clusterId,
              "--config",
              file(id, "properties").toString()),
          file(id, "log"));
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public String address(int id) {
    return "127.0.0.1:" + (firstPort + id - 1);
  }

  @Override
  public Optional<ProcessHandle> process(int id) {
    return Optional.ofNullable(started.get(id)).filter(Process::isAlive).map(Process::toHandle);
  }

  @Override
  public void start() {
    for (int id : ids()) {
      if (process(id).isEmpty()) {
        List<String> command = java(JVM_OPTIONS, "kafka.Kafka", file(id, "properties").toString());
        started.put(id, Programs.spawn(command, file(id, "log")));
      }
    }
  }

  private void configure(int id, Map<String, String> settings) {
    List<String> voters = ids().stream().map(it -> it + "@" + controllerAddress(it)).toList();
    Properties keys = new Properties();
    keys.put("node.id", String.valueOf(id));
    keys.put("process.roles", "broker,controller");
    keys.put(
        "listeners",
        "PLAINTEXT://%s,CONTROLLER://%s".formatted(address(id), controllerAddress(id)));
    keys.put("controller.listener.names", "CONTROLLER");
    keys.put("controller.quorum.voters", String.join(",", voters));
    keys.put("log.dirs", file(id, "data").toString());
    keys.put("offsets.topic.replication.factor", String.valueOf(Math.min(size, 3)));
    keys.putAll(settings);
    try (OutputStream out = Files.newOutputStream(file(id, "properties"))) {
      keys.store(out, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String controllerAddress(int id) {
    return address(size + id);
  }

  private Path file(int id, String kind) {
    return folder.resolve("node-" + id + "." + kind);
  }

  private List<String> java(List<String> options, String... program) {
    List<String> command = new ArrayList<>(List.of(Launcher.java().toString()));
    command.addAll(options);
    command.addAll(List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", jars + "/*"));
    command.addAll(List.of(program));
    return command;
  }
}
