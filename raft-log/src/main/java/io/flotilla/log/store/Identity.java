package io.flotilla.log.store;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.Member;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.disk.Sync;
import io.flotilla.log.entry.Bytes;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whose a data directory is. Its file is text, so that an operator can read it. There are two
 * copies, each replaced atomically.
 *
 * @param cluster null until the cluster has formed
 * @param successors the directories that other nodes have come back with, in the order of meeting
 */
record Identity(Member self, @Nullable ClusterIdentity cluster, List<Member> successors) {
  private static final int FORMAT = 1;
  private static final int MAX_BYTES = 1 << 20;
  private static final List<String> COPIES = List.of("identity", "identity.copy");

  /** Reads the first copy that is intact. */
  static Optional<Identity> read(Disk disk, Path directory) throws IOException {
    for (String name : COPIES) {
      if (disk.exists(directory.resolve(name))) {
        String text = readText(disk, directory.resolve(name));
        String body = text.substring(0, Math.max(0, text.lastIndexOf("crc=")));
        if (!body.isEmpty() && text.equals(withChecksum(body))) {
          return Optional.of(parse(body));
        }
      }
    }
    return Optional.empty();
  }

  void write(Disk disk, Path directory) throws IOException {
    String body = "format=" + FORMAT + "\nmember=" + format(List.of(self)) + "\n";
    if (cluster != null) {
      body += "cluster=" + cluster.clusterId() + "\nfounders=" + format(cluster.founders()) + "\n";
      body += "successors=" + format(successors) + "\n";
    }
    byte[] bytes = withChecksum(body).getBytes(StandardCharsets.UTF_8);
    Path next = directory.resolve("identity.new");
    for (String name : COPIES) {
      try (DiskFile file = disk.open(next)) {
        file.write(0, ByteBuffer.wrap(bytes));
        file.truncate(bytes.length);
        Sync.of(file::sync);
      }
      disk.move(next, directory.resolve(name));
      Sync.of(() -> disk.syncDirectory(directory));
    }
  }

  private static String readText(Disk disk, Path path) throws IOException {
    try (DiskFile file = disk.open(path)) {
      ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(file.size(), MAX_BYTES));
      return file.tryRead(0, bytes) ? new String(bytes.array(), StandardCharsets.UTF_8) : "";
    }
  }

  private static Identity parse(String body) throws IOException {
    Properties stored = new Properties();
    stored.load(new StringReader(body));
    if (!String.valueOf(FORMAT).equals(stored.getProperty("format"))) {
      throw new IOException(
          "it has format "
              + stored.getProperty("format")
              + ", and this release reads format "
              + FORMAT);
    }
    ClusterIdentity cluster =
        stored.containsKey("cluster")
            ? new ClusterIdentity(
                UUID.fromString(stored.getProperty("cluster")), members(stored, "founders"))
            : null;
    return new Identity(members(stored, "member").get(0), cluster, members(stored, "successors"));
  }

  private static String withChecksum(String body) {
    int crc = Bytes.crc(Unpooled.wrappedBuffer(body.getBytes(StandardCharsets.UTF_8)));
    return body + "crc=" + Integer.toHexString(crc) + "\n";
  }

  private static String format(List<Member> members) {
    return members.stream()
        .map(member -> member.nodeId() + "/" + member.directoryId())
        .collect(Collectors.joining(","));
  }

  private static List<Member> members(Properties stored, String key) {
    return Stream.of(stored.getProperty(key, "").split(","))
        .filter(text -> !text.isEmpty())
        .map(text -> text.split("/"))
        .map(parts -> new Member(Integer.parseInt(parts[0]), UUID.fromString(parts[1])))
        .toList();
  }
}
