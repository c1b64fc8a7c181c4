package io.flotilla.node.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;

/**
 * One start of a node.
 *
 * @param logStart the position in the node's log where this start's output begins
 */
public record Attempt(NodeProcess node, Process process, long logStart) {
  private static final int LOG_TAIL_BYTES = 16 << 10;
  private static final int LOG_TAIL_LINES = 3;

  void requireAlive() {
    if (!process.isAlive()) {
      throw new LaunchException(node + " did not start: " + reason());
    }
  }

  void awaitExit() {
    if (!Wait.until(() -> !process.isAlive(), NodeRunner.CLOSE_TIMEOUT)) {
      process.destroyForcibly();
    }
    node.pidFile().deleteIfStale();
  }

  /**
   * Why the process has ended: the node's own sentence or, if the JVM itself gave up, its last
   * words.
   */
  public String reason() {
    List<String> lines = logTail();
    for (String line : lines) {
      if (line.startsWith(NodeRunner.ERROR_PREFIX)) {
        return line.substring(NodeRunner.ERROR_PREFIX.length());
      }
    }
    List<String> last = lines.subList(Math.max(0, lines.size() - LOG_TAIL_LINES), lines.size());
    return "it exited with status %d, and %s ends: %s"
        .formatted(process.exitValue(), node.logFile(), String.join(" ", last));
  }

  /** The last lines that this start has logged. */
  public List<String> logTail() {
    try (InputStream log = Files.newInputStream(node.logFile())) {
      log.skipNBytes(Math.max(logStart, Files.size(node.logFile()) - LOG_TAIL_BYTES));
      return new String(log.readNBytes(LOG_TAIL_BYTES), UTF_8).lines().toList();
    } catch (IOException e) {
      throw new LaunchException("The log of " + node + " cannot be read (" + e + ").", e);
    }
  }
}
