package io.flotilla.node.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flotilla.node.settings.SettingsSources;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * One node's folder, with its {@code node.properties}, {@code pid}, {@code node.log} and {@code
 * data}, and the process that may be running in it. All state is in the folder, so any process can
 * pick up a node that another one started.
 */
public record NodeProcess(Path folder) {
  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(30);

  public NodeProcess {
    folder = folder.toAbsolutePath().normalize();
  }

  public Path settingsFile() {
    return folder.resolve("node.properties");
  }

  public Path logFile() {
    return folder.resolve("node.log");
  }

  public Path dataDirectory() {
    return folder.resolve("data");
  }

  public boolean isRunning() {
    return pidFile().isRunning();
  }

  /** Whether the node runs, has joined its cluster, and answers clients. */
  public boolean isServing() {
    return pidFile().isServing();
  }

  /** The node's process, if it is running; never one that merely has the same id. */
  public Optional<ProcessHandle> process() {
    return pidFile().process();
  }

  /** Sends SIGTERM, on which the node hands over its leadership and exits. Does not wait. */
  public void terminate() {
    process().ifPresent(ProcessHandle::destroy);
  }

  /** Sends SIGKILL. Does not wait. */
  public void kill() {
    process().ifPresent(ProcessHandle::destroyForcibly);
  }

  /** Freezes the node with SIGSTOP. Its connections stay open, and nothing answers on them. */
  public void pause() {
    signal(Signal.STOP);
  }

  public void resume() {
    signal(Signal.CONT);
  }

  /** Waits for the node to end, and kills it if it takes longer than a healthy one can. */
  public void awaitExit() {
    if (!Wait.until(() -> !isRunning(), NodeRunner.CLOSE_TIMEOUT.plusSeconds(5))) {
      kill();
      if (!Wait.until(() -> !isRunning(), KILL_TIMEOUT)) {
        throw new LaunchException("The node in " + folder + " is still running after SIGKILL.");
      }
    }
    pidFile().deleteIfStale();
  }

  /** The keys in the settings file under their proper names; none if there is no file. */
  Map<String, String> readSettings() {
    return Files.exists(settingsFile())
        ? SettingsSources.normalize(SettingsSources.read(settingsFile()))
        : Map.of();
  }

  /** Replaces the settings file in one step. */
  void writeSettings(Map<String, String> keys) {
    Properties properties = new Properties();
    properties.putAll(keys);
    try {
      StringWriter escaped = new StringWriter();
      properties.store(escaped, null);
      String text =
          escaped
              .toString()
              .lines()
              .filter(line -> !line.startsWith("#"))
              .sorted()
              .collect(joining("\n", "", "\n"));
      Path draft = Files.createDirectories(folder).resolve("node.properties.new");
      Files.writeString(draft, text, UTF_8);
      Files.move(draft, settingsFile(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new LaunchException("Cannot write " + settingsFile() + ": " + obstacle(e) + ".", e);
    }
  }

  /** The JDK's file exceptions often have only a path for a message. */
  private String obstacle(IOException e) {
    Path nearest = folder;
    while (!Files.exists(nearest)) {
      nearest = requireNonNull(nearest.getParent());
    }
    if (!Files.isDirectory(nearest)) {
      return nearest + " is a file, not a directory";
    }
    return e instanceof FileSystemException refusal && refusal.getReason() == null
        ? "nothing can be created in " + nearest
        : String.valueOf(e.getMessage());
  }

  private void signal(Signal signal) {
    signal.sendTo(process().orElseThrow(() -> new LaunchException(this + " is down.")));
  }

  PidFile pidFile() {
    return new PidFile(folder.resolve("pid"));
  }

  @Override
  public String toString() {
    return String.valueOf(folder.getFileName());
  }
}
