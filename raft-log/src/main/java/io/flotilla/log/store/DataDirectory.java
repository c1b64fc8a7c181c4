package io.flotilla.log.store;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.HostConfig;
import io.flotilla.log.Member;
import io.flotilla.log.StartException;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.entry.Bytes;
import io.netty.buffer.Unpooled;
import java.io.Closeable;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lock on a data directory, and the file that says whose it is. That file is text, so that an
 * operator can read it, and is replaced atomically.
 */
public final class DataDirectory implements Closeable {
  private static final int FORMAT = 1;
  private static final String IDENTITY = "identity";
  private static final Pattern HARMLESS =
      Pattern.compile("\\..*|lost\\+found|lock|logs|journal|checkpoint-[01]|identity\\.new");

  private final Disk disk;
  private final Path path;
  private final DiskFile lock;
  private final boolean isNew;
  private final Member self;
  private @Nullable ClusterIdentity cluster;

  private DataDirectory(Disk disk, Path path, DiskFile lock, int nodeId) throws IOException {
    this.disk = disk;
    this.path = path;
    this.lock = lock;
    this.isNew = !disk.exists(path.resolve(IDENTITY));
    if (isNew) {
      this.self = new Member(nodeId, UUID.randomUUID());
      return;
    }
    Properties stored = read();
    this.self = parseMember(stored.getProperty("member"));
    if (stored.containsKey("cluster")) {
      List<Member> founders =
          Stream.of(stored.getProperty("founders").split(","))
              .map(DataDirectory::parseMember)
              .toList();
      this.cluster = new ClusterIdentity(UUID.fromString(stored.getProperty("cluster")), founders);
    }
  }

  /** Locks a directory, and checks that it is this node's or nobody's. */
  public static DataDirectory open(HostConfig config, Disk disk) throws IOException {
    Path path = config.directory();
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
    if (disk.exists(path.resolve(IDENTITY))) {
      return;
    }
    for (Path file : disk.list(path)) {
      if (!HARMLESS.matcher(String.valueOf(file.getFileName())).matches()) {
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

  /** Whether no node has used the directory yet. Once it is set up, {@link #save} claims it. */
  public boolean isNew() {
    return isNew;
  }

  public Member self() {
    return self;
  }

  public Optional<ClusterIdentity> cluster() {
    return Optional.ofNullable(cluster);
  }

  public void join(ClusterIdentity joined) throws IOException {
    cluster = joined;
    save();
  }

  public void save() throws IOException {
    String text = "format=" + FORMAT + "\nmember=" + format(self) + "\n";
    if (cluster != null) {
      text +=
          "cluster="
              + cluster.clusterId()
              + "\nfounders="
              + cluster.founders().stream()
                  .map(DataDirectory::format)
                  .collect(Collectors.joining(","))
              + "\n";
    }
    byte[] bytes = (text + checksumLine(text)).getBytes(StandardCharsets.UTF_8);
    Path next = path.resolve(IDENTITY + ".new");
    try (DiskFile file = disk.open(next)) {
      file.write(0, ByteBuffer.wrap(bytes));
      file.truncate(bytes.length);
      file.sync();
    }
    disk.move(next, path.resolve(IDENTITY));
    disk.syncDirectory(path);
    disk.syncDirectory(path.toAbsolutePath().resolve(".."));
  }

  private Properties read() throws IOException {
    String text;
    try (DiskFile file = disk.open(path.resolve(IDENTITY))) {
      ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(file.size(), 1 << 20));
      file.read(0, bytes);
      text = new String(bytes.array(), StandardCharsets.UTF_8);
    }
    String body = text.substring(0, Math.max(0, text.lastIndexOf("crc=")));
    if (body.isEmpty() || !text.equals(body + checksumLine(body))) {
      throw new IOException("its identity file is damaged");
    }
    Properties stored = new Properties();
    stored.load(new StringReader(body));
    if (!String.valueOf(FORMAT).equals(stored.getProperty("format"))) {
      throw new IOException(
          "it has format "
              + stored.getProperty("format")
              + ", and this release reads format "
              + FORMAT);
    }
    return stored;
  }

  private static String checksumLine(String text) {
    return "crc="
        + Integer.toHexString(
            Bytes.crc(Unpooled.wrappedBuffer(text.getBytes(StandardCharsets.UTF_8))))
        + "\n";
  }

  private static String format(Member member) {
    return member.nodeId() + "/" + member.directoryId();
  }

  private static Member parseMember(String text) {
    int slash = text.indexOf('/');
    return new Member(
        Integer.parseInt(text.substring(0, slash)), UUID.fromString(text.substring(slash + 1)));
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
