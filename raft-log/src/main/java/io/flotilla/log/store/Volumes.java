package io.flotilla.log.store;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.HostConfig;
import io.flotilla.log.LogId;
import io.flotilla.log.StartException;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskWork;
import io.flotilla.log.disk.FileErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The data directories of a node, each with a {@link Storage} of its own. One that fails goes
 * offline until the next start, and the node goes on for as long as any is left. It belongs to the
 * host's event loop, except where a method says otherwise.
 */
public final class Volumes {
  private static final Logger LOG = LoggerFactory.getLogger(Volumes.class);

  private final HostConfig config;
  private final Executor loop;
  private final Consumer<Throwable> onFault;
  private final List<DataDirectory> locked = new ArrayList<>();
  private final List<Storage> opened = new ArrayList<>();
  private final Map<Path, Throwable> failures = new ConcurrentHashMap<>();
  private final NodeIdentity identity;
  private Consumer<Storage> onOffline = storage -> {};
  private boolean recovered;

  /**
   * Locks and recovers the directories.
   *
   * @param onFault hears, on any thread, of the loss of the last directory or of a broken invariant
   * @throws StartException if none can be used, or one is not this node's to use
   */
  public Volumes(
      HostConfig config,
      Disk disk,
      InstantSource clock,
      Executor loop,
      Consumer<Throwable> onFault) {
    this.config = config;
    this.loop = loop;
    this.onFault = onFault;
    try {
      config
          .directories()
          .forEach(path -> atStart(path, () -> locked.add(DataDirectory.open(config, disk, path))));
      identity = new NodeIdentity(config.nodeId(), locked, this::save);
      identity.startWith(locked.stream().map(DataDirectory::id).collect(Collectors.toSet()));
      Memory memory = new Memory();
      for (DataDirectory directory : locked) {
        StoredLogs logs =
            new StoredLogs(config, disk, clock, memory, directory.path().resolve("logs"));
        atStart(
            directory.path(),
            () -> opened.add(Storage.open(config, directory, identity, logs, loop, this::failed)));
      }
      identity.startWith(onlineIds());
      recovered = true;
    } catch (RuntimeException e) {
      close(false);
      throw e;
    }
  }

  /** Takes a directory offline if some work on it fails before the host starts. */
  void atStart(Path path, DiskWork work) {
    try {
      work.run();
    } catch (IOException | UncheckedIOException e) {
      if (isLastOnline(path)) {
        throw unusable(path, e);
      }
      noteFailure(path, e);
      opened.stream().filter(it -> it.path().equals(path)).forEach(Storage::abandon);
    }
  }

  private static StartException unusable(Path path, Exception cause) {
    return new StartException(
        "The data directory " + path + " cannot be used: " + FileErrors.describe(cause) + ".",
        cause);
  }

  public NodeIdentity identity() {
    return identity;
  }

  /** Sets who closes the replicas of a directory that fails. */
  public void whenOffline(Consumer<Storage> action) {
    onOffline = action;
  }

  /** For any thread. */
  public List<Storage> online() {
    return opened.stream().filter(it -> !failures.containsKey(it.path())).toList();
  }

  Set<UUID> onlineIds() {
    return online().stream().map(it -> it.directory().id()).collect(Collectors.toSet());
  }

  boolean anyHasFailed() {
    return !failures.isEmpty();
  }

  /** For any thread that may wait for the disks. */
  public List<DirectoryStatus> describe(Function<Storage, Map<LogId, Long>> logBytes) {
    return config.directories().stream().map(path -> describe(path, logBytes)).toList();
  }

  private DirectoryStatus describe(Path path, Function<Storage, Map<LogId, Long>> logBytes) {
    Optional<Storage> storage = online().stream().filter(it -> it.path().equals(path)).findAny();
    Throwable failure = failures.get(path);
    if (storage.isPresent()) {
      Disk disk = storage.get().directory().disk();
      try {
        return new DirectoryStatus(
            path,
            null,
            disk.totalBytes(path),
            disk.usableBytes(path),
            logBytes.apply(storage.get()));
      } catch (IOException e) {
        failure = e;
      }
    }
    return new DirectoryStatus(path, FileErrors.describe(requireNonNull(failure)), 0, 0, Map.of());
  }

  /** Writes the changes so far to each journal, and starts their syncs. */
  public void write() {
    for (Storage storage : opened) {
      storage.write();
    }
  }

  /**
   * Frees the files that logs have dropped, and notices a directory that is gone. Call it often.
   */
  public void tidy() {
    online().forEach(Storage::tidy);
  }

  /** A new directory is claimed only once it is set up, so that a crash before leaves it new. */
  private void save(Identity next) {
    int refused = 0;
    for (DataDirectory directory : locked) {
      Path path = directory.path();
      if (!failures.containsKey(path) && (recovered || !directory.isNew())) {
        try {
          directory.save(next);
        } catch (IOException e) {
          if (!recovered || ++refused + failures.size() == config.directories().size()) {
            throw unusable(path, e);
          }
          online().stream().filter(it -> it.path().equals(path)).forEach(it -> it.fail(e));
        }
      }
    }
  }

  private void failed(Storage storage, Throwable cause) {
    loop.execute(
        () -> {
          if (!(cause instanceof IOException) || isLastOnline(storage.path())) {
            onFault.accept(cause);
          } else if (!failures.containsKey(storage.path())) {
            noteFailure(storage.path(), cause);
            onOffline.accept(storage);
            storage.abandon();
          }
        });
  }

  private boolean isLastOnline(Path path) {
    return !failures.containsKey(path) && failures.size() == config.directories().size() - 1;
  }

  private void noteFailure(Path path, Throwable cause) {
    failures.put(path, cause);
    LOG.error(
        "The data directory {} has failed: {}. Its replicas are offline until the node restarts with it mended, emptied or left out",
        path,
        FileErrors.describe(cause));
  }

  /**
   * For any thread, once the loop has stopped using the directories.
   *
   * @param orderly whether to take a last checkpoint in each that has not failed
   */
  public void close(boolean orderly) {
    for (Storage storage : opened) {
      try {
        storage.close(orderly);
      } catch (IOException e) {
        LOG.warn(
            "The last checkpoint failed, so the next start replays the journal: {}", e.toString());
      }
    }
    for (DataDirectory directory : locked) {
      try {
        directory.close();
      } catch (IOException e) {
        LOG.warn("The lock on {} could not be released: {}", directory.path(), e.toString());
      }
    }
  }
}
