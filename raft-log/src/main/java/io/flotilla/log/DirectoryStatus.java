package io.flotilla.log;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One data directory of a node.
 *
 * @param failure why it is offline, or null; an offline one has no sizes and no logs
 * @param totalBytes the size of its file system
 * @param usableBytes what that file system still takes
 * @param logBytes the size of the committed batches of each replica in it
 */
public record DirectoryStatus(
    Path path,
    @Nullable String failure,
    long totalBytes,
    long usableBytes,
    Map<LogId, Long> logBytes) {
  public DirectoryStatus {
    logBytes = Map.copyOf(logBytes);
  }
}
