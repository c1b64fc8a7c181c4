package io.flotilla.log.store;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.HostConfig;
import io.flotilla.log.Member;
import io.flotilla.log.StartException;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.disk.Sync;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * One data directory, while this node has its lock.
 *
 * @param found the identity that it held at the start, if any
 */
record DataDirectory(Disk disk, Path path, DiskFile lock, UUID id, Optional<Identity> found)
    implements Closeable {
  private static final Pattern OURS =
      Pattern.compile("\\..*|lost\\+found|lock|logs|journal|checkpoint-[01]|identity.*|damaged-.*");

  /**
   * Locks a directory.
   *
   * @throws StartException unless it is this node's or nobody's
   */
  static DataDirectory open(HostConfig config, Disk disk, Path path) throws IOException {
    create(disk, path.toAbsolutePath());
    if (Identity.read(disk, path).isEmpty()) {
      refuseForeignFiles(disk, path);
    }
    DiskFile lock = disk.open(path.resolve("lock"));
    try {
      if (!lock.tryLock()) {
        throw new StartException(
            "The data directory "
                + path
                + " is locked by another running node; stop it, or give this node a directory of its own.");
      }
      Optional<Identity.Stored> stored = Identity.read(disk, path);
      stored.ifPresent(it -> checkOwner(config, path, it.identity()));
      return new DataDirectory(
          disk,
          path,
          lock,
          stored.map(Identity.Stored::directory).orElseGet(UUID::randomUUID),
          stored.map(Identity.Stored::identity));
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Each folder that it creates is durable, or a power cut could take the directory with it. */
  private static void create(Disk disk, Path path) throws IOException {
    Path parent = path.getParent();
    if (disk.exists(path) || parent == null) {
      disk.createDirectories(path);
      return;
    }
    create(disk, parent);
    disk.createDirectories(path);
    Sync.of(() -> disk.syncDirectory(parent));
  }

  private static void refuseForeignFiles(Disk disk, Path path) throws IOException {
    for (Path file : disk.list(path)) {
      if (!OURS.matcher(String.valueOf(file.getFileName())).matches()) {
        throw new StartException(
            "The data directory "
                + path
                + " is not Flotilla's and is not empty (it holds "
                + file.getFileName()
                + "); give the node an empty one.");
      }
    }
  }

  private static void checkOwner(HostConfig config, Path path, Identity identity) {
    Member self = identity.self();
    ClusterIdentity cluster = identity.cluster();
    if (self.nodeId() != config.nodeId()) {
      throw new StartException(
          "The data directory %s belongs to node %d, not to node %d; correct the node id or the directory."
              .formatted(path, self.nodeId(), config.nodeId()));
    }
    List<Integer> configured = config.founderIds();
    if (cluster != null && !cluster.founderIds().equals(configured)) {
      throw new StartException(
          "The data directory %s belongs to another cluster, founded by nodes %s and not %s; correct the peers or the directory."
              .formatted(path, cluster.founderIds(), configured));
    }
  }

  /** Whether the directory had no identity. Once it is set up, {@link #save} claims it. */
  boolean isNew() {
    return found.isEmpty();
  }

  /** Writes both copies of the identity, which also mends a damaged one. */
  void save(Identity identity) throws IOException {
    identity.write(disk, path, id);
    if (isNew()) {
      Sync.of(() -> disk.syncDirectory(path.toAbsolutePath().resolve("..")));
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
