package io.flotilla.log.store;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.StartException;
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
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whose a set of data directories is. Each of them holds it as text, so that an operator can read
 * it, in two copies that are each replaced atomically.
 *
 * @param revision rises with each change, which an offline directory misses
 * @param cluster null until the cluster has formed
 * @param successors the directories that other nodes have come back with, in the order of meeting
 * @param known every directory that the node has had
 * @param inUse those that it had at its last start
 * @param homes the directory of each log that may have an outdated replica in another
 */
record Identity(
    long revision,
    Member self,
    @Nullable ClusterIdentity cluster,
    List<Member> successors,
    Set<UUID> known,
    Set<UUID> inUse,
    Map<LogId, UUID> homes) {
  /** The version of all that a data directory holds. */
  private static final int FORMAT = 1;

  private static final int MAX_BYTES = 4 << 20;
  private static final List<String> COPIES = List.of("identity", "identity.copy");

  /** An identity, and the id of the directory that holds it. */
  record Stored(UUID directory, Identity identity) {}

  static Identity of(int nodeId) {
    return new Identity(
        0, new Member(nodeId, UUID.randomUUID()), null, List.of(), Set.of(), Set.of(), Map.of());
  }

  /**
   * Reads the first copy that is intact.
   *
   * @throws StartException if it is of another format
   */
  static Optional<Stored> read(Disk disk, Path directory) throws IOException {
    for (String name : COPIES) {
      if (disk.exists(directory.resolve(name))) {
        String text = readText(disk, directory.resolve(name));
        String body = text.substring(0, Math.max(0, text.lastIndexOf("crc=")));
        if (!body.isEmpty() && text.equals(withChecksum(body))) {
          return Optional.of(parse(body, directory));
        }
      }
    }
    return Optional.empty();
  }

  void write(Disk disk, Path directory, UUID directoryId) throws IOException {
    byte[] bytes = withChecksum(toText(directoryId)).getBytes(StandardCharsets.UTF_8);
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

  private String toText(UUID directoryId) {
    StringBuilder text = new StringBuilder();
    BiConsumer<String, Stream<?>> line =
        (key, values) ->
            text.append(
                values.map(String::valueOf).collect(Collectors.joining(",", key + "=", "\n")));
    line.accept("format", Stream.of(FORMAT));
    line.accept("revision", Stream.of(revision));
    line.accept("member", format(List.of(self)));
    line.accept("directory", Stream.of(directoryId));
    line.accept("known", known.stream());
    line.accept("in-use", inUse.stream());
    line.accept(
        "homes",
        homes.entrySet().stream().map(home -> home.getKey().value() + "/" + home.getValue()));
    if (cluster != null) {
      line.accept("cluster", Stream.of(cluster.clusterId()));
      line.accept("founders", format(cluster.founders()));
      line.accept("successors", format(successors));
    }
    return text.toString();
  }

  private static String readText(Disk disk, Path path) throws IOException {
    try (DiskFile file = disk.open(path)) {
      ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(file.size(), MAX_BYTES));
      return file.tryRead(0, bytes) ? new String(bytes.array(), StandardCharsets.UTF_8) : "";
    }
  }

  private static Stored parse(String body, Path directory) throws IOException {
    Properties stored = new Properties();
    stored.load(new StringReader(body));
    if (!String.valueOf(FORMAT).equals(stored.getProperty("format"))) {
      throw new StartException(
          "The data directory %s has format %s, and this release reads format %d; use the release that wrote it, or a later one."
              .formatted(directory, stored.getProperty("format"), FORMAT));
    }
    ClusterIdentity cluster =
        stored.containsKey("cluster")
            ? new ClusterIdentity(
                UUID.fromString(stored.getProperty("cluster")), members(stored, "founders"))
            : null;
    return new Stored(
        UUID.fromString(stored.getProperty("directory")),
        new Identity(
            Long.parseLong(stored.getProperty("revision")),
            members(stored, "member").get(0),
            cluster,
            members(stored, "successors"),
            ids(stored, "known"),
            ids(stored, "in-use"),
            pairs(stored, "homes")
                .collect(
                    Collectors.toMap(
                        it -> new LogId(Long.parseLong(it[0])), it -> UUID.fromString(it[1])))));
  }

  private static String withChecksum(String body) {
    int crc = Bytes.crc(Unpooled.wrappedBuffer(body.getBytes(StandardCharsets.UTF_8)));
    return body + "crc=" + Integer.toHexString(crc) + "\n";
  }

  private static Stream<String> format(List<Member> members) {
    return members.stream().map(member -> member.nodeId() + "/" + member.directoryId());
  }

  private static List<Member> members(Properties stored, String key) {
    return pairs(stored, key)
        .map(it -> new Member(Integer.parseInt(it[0]), UUID.fromString(it[1])))
        .toList();
  }

  private static Set<UUID> ids(Properties stored, String key) {
    return items(stored, key).map(UUID::fromString).collect(Collectors.toSet());
  }

  private static Stream<String[]> pairs(Properties stored, String key) {
    return items(stored, key).map(text -> text.split("/"));
  }

  private static Stream<String> items(Properties stored, String key) {
    return Stream.of(stored.getProperty(key, "").split(",")).filter(text -> !text.isEmpty());
  }
}
