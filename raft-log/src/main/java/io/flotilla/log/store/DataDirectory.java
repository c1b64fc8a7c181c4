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

/** The lock on a data directory, and its {@link Identity}. It belongs to the host's event loop. */
public final class DataDirectory implements Closeable {
  private static final Pattern OURS =
      Pattern.compile("\\..*|lost\\+found|lock|logs|journal|checkpoint-[01]|identity.*|damaged-.*");

  private final Disk disk;
  private final Path path;
  private final DiskFile lock;
  private final boolean isNew;
  private volatile Identity identity;

  private DataDirectory(Disk disk, Path path, DiskFile lock, int nodeId) throws IOException {
    this.disk = disk;
    this.path = path;
    this.lock = lock;
    Optional<Identity> stored = Identity.read(disk, path);
    this.isNew = stored.isEmpty();
    this.identity =
        stored.orElseGet(
            () -> new Identity(new Member(nodeId, UUID.randomUUID()), null, List.of()));
  }

  /** Locks a directory, and checks that it is this node's or nobody's. */
  public static DataDirectory open(HostConfig config, Disk disk) throws IOException {
    Path path = config.directories().get(0);
    disk.createDirectories(path);
    refuseForeignFiles(disk, path);
    DiskFile lock = disk.open(path.resolve("lock"));
    try {
      if (!lock.tryLock()) {
        throw new StartException(
            "The data directory "
                + path
                + " is locked by another running node; stop it, or give this node a directory of its own.");
      }
      DataDirectory directory = new DataDirectory(disk, path, lock, config.nodeId());
      directory.checkOwner(config);
      return directory;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private static void refuseForeignFiles(Disk disk, Path path) throws IOException {
    if (Identity.read(disk, path).isPresent()) {
      return;
    }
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

  private void checkOwner(HostConfig config) {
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
    return isNew;
  }

  /** For any thread. */
  public Member self() {
    return identity.self();
  }

  public Optional<ClusterIdentity> cluster() {
    return Optional.ofNullable(identity.cluster());
  }

  /** The directories that other nodes have come back with, in the order that this node met them. */
  public List<Member> successors() {
    return identity.successors();
  }

  /** Stores what this node has learnt of its cluster. */
  public void remember(ClusterIdentity cluster, List<Member> successors) throws IOException {
    identity = new Identity(self(), cluster, List.copyOf(successors));
    save();
  }

  /** Makes this another directory in the eyes of the cluster, as though it had been emptied. */
  void renew() throws IOException {
    if (!isNew) {
      identity =
          new Identity(
              new Member(self().nodeId(), UUID.randomUUID()), identity.cluster(), successors());
      save();
    }
  }

  /** A new name for files that are set aside. */
  Path damagedFolder() {
    return path.resolve("damaged-" + self().directoryId());
  }

  /** Writes both copies of the identity, which also mends a damaged one. */
  public void save() throws IOException {
    identity.write(disk, path);
    Sync.of(() -> disk.syncDirectory(path.toAbsolutePath().resolve("..")));
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
