package io.flotilla.node.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A node's process id, and whether it can be believed. The node holds locks on the file, which the
 * operating system drops however it ends. So a file that was left behind never points at a stranger
 * who has since been given the same id.
 */
final class PidFile {
  // Each lock is one byte, past the end of the text. Others probe only the last two, so a probe
  // can never make a starting node believe that it has a rival.
  private static final long CLAIMED = 100;
  private static final long RUNNING = 101;
  private static final long SERVING = 102;

  private static final Duration EXIT_TIME = Duration.ofSeconds(5);

  /** Keeps claims reachable: a channel that is collected is closed, and loses its locks. */
  private static final List<Claim> HELD = new ArrayList<>();

  private final Path file;

  PidFile(Path file) {
    this.file = file;
  }

  /** A node's hold on its file, which lasts until its process ends. */
  final class Claim {
    private final FileChannel channel;

    private Claim(FileChannel channel) {
      this.channel = channel;
    }

    /** Marks the node as serving until it begins to stop. */
    void markServing() {
      try {
        FileLock serving = channel.lock(SERVING, 1, false);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> release(serving)));
      } catch (IOException e) {
        throw unusable(e);
      }
    }

    private void release(FileLock lock) {
      try {
        lock.release();
      } catch (IOException e) {
        throw unusable(e);
      }
    }
  }

  /** Records this process as the node. It must not open the file again: that drops the locks. */
  Claim claim() {
    try {
      FileChannel channel = FileChannel.open(file, CREATE, WRITE);
      if (channel.tryLock(CLAIMED, 1, false) == null) {
        throw new LaunchException(
            "Another process already runs the node in " + file.getParent() + ".");
      }
      channel.truncate(0).write(US_ASCII.encode(ProcessHandle.current().pid() + "\n"));
      channel.lock(RUNNING, 1, false);
      Claim claim = new Claim(channel);
      HELD.add(claim);
      return claim;
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  boolean isRunning() {
    return isLocked(RUNNING);
  }

  boolean isServing() {
    return isLocked(SERVING);
  }

  /** The node's process, if it is running. */
  Optional<ProcessHandle> process() {
    if (!isRunning()) {
      return Optional.empty();
    }
    try {
      Optional<ProcessHandle> process =
          ProcessHandle.of(Long.parseLong(Files.readString(file).strip())).filter(PidFile::isNode);
      // A process that is exiting loses its command line before its locks.
      if (process.isEmpty() && !Wait.until(() -> !isRunning(), EXIT_TIME)) {
        throw new IOException("its node is running, but under another process id");
      }
      return process;
    } catch (IOException | NumberFormatException e) {
      throw unusable(e);
    }
  }

  void deleteIfStale() {
    try {
      if (!isRunning()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** False for an id that was edited, or that comes from another process namespace. */
  private static boolean isNode(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains(Launcher.MARK);
  }

  private boolean isLocked(long position) {
    // Within one JVM, two probes of a file must not overlap.
    synchronized (PidFile.class) {
      try (FileChannel channel = FileChannel.open(file, READ)) {
        return channel.tryLock(position, 1, true) == null;
      } catch (NoSuchFileException e) {
        return false;
      } catch (IOException e) {
        throw unusable(e);
      }
    }
  }

  private LaunchException unusable(Exception e) {
    return new LaunchException("Cannot use " + file + ": " + e.getMessage() + ".", e);
  }
}
