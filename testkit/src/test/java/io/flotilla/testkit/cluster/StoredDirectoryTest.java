package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.log.StartException;
import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.testkit.EmbeddedCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a data directory that an earlier build wrote, as a power cut left it. With
 * -DupdateStoredDirectory it writes the directory anew first.
 */
class StoredDirectoryTest {
  private static final Path ARCHIVE = Path.of("src/test/resources/data-directory.zip");
  private static final long TIME = 1_700_000_000_000L;
  private static final List<String> CODECS = List.of("none", "gzip", "snappy", "lz4", "zstd");
  private static final String GROUP = "readers";
  private static final OffsetAndMetadata COMMITTED = new OffsetAndMetadata(4, "note");
  private static final List<String> COMPACTED = List.of("2:a=2", "4:c=1", "5:b");

  @TempDir private Path directory;
  private Path data;

  @BeforeAll
  static void update(@TempDir Path scratch) throws Exception {
    if (!Boolean.getBoolean("updateStoredDirectory")) {
      return;
    }
    Map<String, String> settings = new HashMap<>(SharedCluster.EAGER_CLEANUP);
    settings.put("metadata.log.max.record.bytes.between.snapshots", "1");
    settings.put("journal.file.bytes", "65536");
    FaultyDisk disk = new FaultyDisk();
    try (EmbeddedCluster cluster = EmbeddedCluster.start(scratch, 1, settings, id -> disk);
        Clients clients = new Clients(cluster)) {
      writeTopics(cluster, clients);
      // The restart takes a checkpoint, so the journal has the rest.
      cluster.halt(1);
      cluster.start(1);
      new LoneLog(cluster, clients, "plain").write("none", TIME + 9, "journal=1");
      disk.losePower(new Random(1));
    }
    Files.deleteIfExists(ARCHIVE);
    try (FileSystem zip = FileSystems.newFileSystem(ARCHIVE, Map.of("create", true))) {
      copy(scratch.resolve("node-1"), zip.getPath("/"));
    }
  }

  private static void writeTopics(EmbeddedCluster cluster, Clients clients) throws Exception {
    LoneLog plain = new LoneLog(cluster, clients, "plain").create(Map.of("retention.ms", "-1"));
    for (String codec : CODECS) {
      plain.write(codec, TIME + CODECS.indexOf(codec), codec + "=1");
    }
    clients
        .admin()
        .alterConsumerGroupOffsets(GROUP, Map.of(plain.partition(), COMMITTED))
        .all()
        .get();
    LoneLog trimmed = new LoneLog(cluster, clients, "trimmed");
    trimmed.create(Map.of("retention.ms", "-1", "segment.bytes", "1024"));
    trimmed.write("none", TIME, "a=" + "x".repeat(2048) + " b=1,c=1 d=1");
    trimmed.deleteBefore(2);
    LoneLog compacted = new LoneLog(cluster, clients, "compacted");
    compacted.create(
        Map.of(
            "cleanup.policy", "compact",
            "segment.ms", "20",
            "min.cleanable.dirty.ratio", "0",
            "delete.retention.ms", Long.toString(Long.MAX_VALUE)));
    compacted.write("lz4", TIME, "a=1,b=1,a=2 b=2 c=1,b");
    eventually().until(() -> compacted.read().equals(COMPACTED));
    clients.create("deleted", 1);
    clients.admin().deleteTopics(List.of("deleted")).all().get();
    eventually().until(() -> cluster.node(1).logs().log(MetadataImage.LOG_ID).startOffset() > 0);
  }

  @BeforeEach
  void unpack() throws IOException {
    data = directory.resolve("node-1");
    try (FileSystem zip = FileSystems.newFileSystem(ARCHIVE)) {
      copy(zip.getPath("/"), data);
    }
  }

  @Test
  void everyTopicIsThereWholeAndGoesOn() throws Exception {
    Map<String, String> keepOffsets =
        Map.of("offsets.retention.minutes", Integer.toString(Integer.MAX_VALUE));
    try (EmbeddedCluster cluster = EmbeddedCluster.start(directory, 1, keepOffsets);
        Clients clients = new Clients(cluster)) {
      LoneLog plain = new LoneLog(cluster, clients, "plain");
      LoneLog trimmed = new LoneLog(cluster, clients, "trimmed");
      LoneLog compacted = new LoneLog(cluster, clients, "compacted");

      assertThat(clients.admin().listTopics().names().get())
          .containsOnly("plain", "trimmed", "compacted");
      assertThat(plain.read())
          .containsExactly(
              "0:none=1", "1:gzip=1", "2:snappy=1", "3:lz4=1", "4:zstd=1", "5:journal=1");
      assertThat(plain.offset(OffsetSpec.forTimestamp(TIME + 3))).isEqualTo(3);
      assertThat(
              clients.admin().listConsumerGroupOffsets(GROUP).partitionsToOffsetAndMetadata().get())
          .isEqualTo(Map.of(plain.partition(), COMMITTED));
      assertThat(trimmed.read()).containsExactly("2:c=1", "3:d=1");
      assertThat(compacted.read()).isEqualTo(COMPACTED);
      assertThat(cluster.node(1).cluster().image().topic("compacted").settings())
          .containsEntry("cleanup.policy", "compact");
      assertThat(List.of(plain.write("k=1"), trimmed.write("k=1"), compacted.write("k=1")))
          .containsExactly(6L, 4L, 6L);
    }
  }

  @Test
  void aNewerFormatIsRefusedByItsNumberAndLeftAsItIs() throws IOException {
    for (String copy : List.of("identity", "identity.copy")) {
      String text = Files.readString(data.resolve(copy));
      String body =
          text.substring(0, text.lastIndexOf("crc=")).replaceFirst("format=\\d+", "format=99");
      CRC32C crc = new CRC32C();
      crc.update(body.getBytes(UTF_8));
      Files.writeString(
          data.resolve(copy), body + "crc=" + Long.toHexString(crc.getValue()) + "\n");
    }
    Map<Path, ByteBuffer> before = contents();

    assertThatThrownBy(() -> EmbeddedCluster.start(directory, 1, Map.of()))
        .isInstanceOf(StartException.class)
        .hasMessageContainingAll(data.toString(), "format 99", "this release reads");

    assertThat(contents()).isEqualTo(before);
  }

  private Map<Path, ByteBuffer> contents() throws IOException {
    Map<Path, ByteBuffer> contents = new HashMap<>();
    for (Path file : filesIn(data)) {
      contents.put(file, ByteBuffer.wrap(Files.readAllBytes(file)));
    }
    return contents;
  }

  private static void copy(Path from, Path to) throws IOException {
    for (Path file : filesIn(from)) {
      Path target = to.resolve(from.relativize(file).toString());
      Files.createDirectories(target.getParent());
      Files.copy(file, target);
    }
  }

  private static List<Path> filesIn(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}
