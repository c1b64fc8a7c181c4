package io.flotilla.node.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.flotilla.node.settings.SettingsSources;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Starts nodes as processes, with this JVM's own Java and class path.
 *
 * @param environment the whole environment of each node
 * @param detached whether the nodes leave this terminal, and so outlive its Ctrl-C and hang-up
 * @param main the main class: {@link NodeMain}, or one that ends in {@link NodeMain#run}
 * @param jvmOptions flags that win over the usual ones, but not over those in the environment
 */
public record Launcher(
    Map<String, String> environment, boolean detached, Class<?> main, List<String> jvmOptions) {
  /** The first argument of every node's JVM, by which its process can be recognized. */
  static final String MARK = "-Dflotilla.node";

  /** These nodes share a machine, so none takes its size from the machine's. */
  private static final String SHARED_MACHINE_HEAP = "-Xmx512m";

  /** The property in which {@code bin/flotilla} tells the flag for its archive of classes. */
  private static final String ARCHIVE_FLAG = "flotilla.archive.flag";

  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
  private static final Path SETSID = Path.of("/usr/bin/setsid");

  public Launcher {
    environment = Map.copyOf(environment);
    jvmOptions = List.copyOf(jvmOptions);
  }

  public Launcher(Map<String, String> environment, boolean detached) {
    this(environment, detached, NodeMain.class, List.of());
  }

  /**
   * Starts those of the nodes that are down, and returns them once every node serves.
   *
   * @throws LaunchException with the reason of the first node that fails, after stopping the ones
   *     that this call started
   */
  public List<NodeProcess> start(List<NodeProcess> nodes) {
    Map<NodeProcess, Attempt> attempts = new LinkedHashMap<>();
    try {
      if (!Wait.until(() -> advance(nodes, attempts), START_TIMEOUT)) {
        List<Path> logs =
            nodes.stream().filter(node -> !node.isServing()).map(NodeProcess::logFile).toList();
        throw new LaunchException(
            "Not every node serves after %d seconds: see %s."
                .formatted(START_TIMEOUT.toSeconds(), logs));
      }
    } catch (LaunchException e) {
      attempts.values().forEach(attempt -> attempt.process().destroy());
      attempts.values().forEach(Attempt::awaitExit);
      throw e;
    }
    return List.copyOf(attempts.keySet());
  }

  /** The program that runs each node. */
  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  /** Gives each node one attempt as soon as it is down: it may have been stopping at first. */
  private boolean advance(List<NodeProcess> nodes, Map<NodeProcess, Attempt> attempts) {
    for (NodeProcess node : nodes) {
      if (!node.isRunning()) {
        attempts.computeIfAbsent(node, this::spawn).requireAlive();
      }
    }
    return nodes.stream().allMatch(NodeProcess::isServing);
  }

  /** The class path travels in the environment, which keeps the command short enough to read. */
  private List<String> command(NodeProcess node) throws IOException {
    List<String> command = new ArrayList<>();
    if (detached && Files.isExecutable(SETSID)) {
      command.add(SETSID.toString());
    }
    command.add(java().toString());
    command.add(MARK);
    try (InputStream options = requireNonNull(Launcher.class.getResourceAsStream("jvm.options"))) {
      new String(options.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith("-"))
          .forEach(command::add);
    }
    command.add(SHARED_MACHINE_HEAP);
    Optional.ofNullable(System.getProperty(ARCHIVE_FLAG)).ifPresent(command::add);
    command.addAll(jvmOptions);
    Arrays.stream(environment.getOrDefault(SettingsSources.JAVA_OPTS_VARIABLE, "").split("\\s+"))
        .filter(option -> !option.isEmpty())
        .forEach(command::add);
    command.add(main.getName());
    command.add(node.folder().toString());
    return command;
  }

  /** Starts a node that is down, and does not wait for it. */
  public Attempt spawn(NodeProcess node) {
    File log = node.logFile().toFile();
    try {
      ProcessBuilder builder =
          new ProcessBuilder(command(node))
              .redirectErrorStream(true)
              .redirectOutput(Redirect.appendTo(log));
      builder.environment().clear();
      builder.environment().putAll(environment);
      builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
      long logStart = log.length();
      Process process = builder.start();
      process.getOutputStream().close();
      return new Attempt(node, process, logStart);
    } catch (IOException e) {
      throw new LaunchException("Cannot start " + node + ": " + e.getMessage() + ".", e);
    }
  }
}
