package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.LogId;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.testkit.EmbeddedCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Topics come and go. They leave nothing behind, and the log of the metadata stays short. */
class TopicChurnTest {
  @TempDir static Path directory;
  @RegisterExtension static final SharedCluster SHARED = new SharedCluster(() -> directory);

  private final EmbeddedCluster cluster = SHARED.cluster();

  @Test
  void aNodeThatMissedMoreThanTheMetadataKeepsFreesDeletedTopicsAndTakesNewSettings()
      throws Exception {
    LoneLog doomed = SHARED.topic(Map.of());
    LoneLog tuned = SHARED.topic(Map.of());
    doomed.write("old=1");
    tuned.write("old=1");
    LogId oldLog = doomed.logId(3);
    eventually().until(() -> DataFiles.bytesOf(cluster, 3, oldLog) > 0);
    cluster.halt(3);

    delete(doomed);
    doomed.create(Map.of());
    tuned.set("message.timestamp.type", "LogAppendTime");
    churnUntilTheMetadataStartsAnew();
    cluster.start(3);

    for (int node : cluster.nodeIds()) {
      List<Path> folders = DataFiles.foldersOf(cluster, node, oldLog);
      eventually().until(() -> folders.stream().noneMatch(Files::exists));
      eventually().until(() -> openFiles().noneMatch(file -> file.startsWith(folders.get(0))));
    }
    assertThat(List.copyOf(image(3).topics())).isEqualTo(List.copyOf(image(1).topics()));
    assertThat(image(3).topic(tuned.name()).settings()).containsKey("message.timestamp.type");
    doomed.leadFrom(3);
    assertThat(doomed.write("new=1")).isZero();
    assertThat(doomed.read()).containsExactly("0:new=1");
  }

  @Test
  void aWipedNodeRebuildsFromASnapshot() throws Exception {
    LoneLog kept = SHARED.topic(Map.of());
    kept.write("a=1");
    churnUntilTheMetadataStartsAnew();
    cluster.halt(3);
    Files.move(directory.resolve("node-3"), directory.resolve("discarded"));

    cluster.start(3);

    assertThat(metadataOn(3).startOffset()).isPositive();
    assertThat(image(3).nextLogId()).isEqualTo(image(1).nextLogId());
    kept.leadFrom(3);
    assertThat(kept.read()).containsExactly("0:a=1");
  }

  @Test
  void theMetadataOnDiskIsTrimmedAndNoIdIsUsedAgainAfterARestart() throws Exception {
    long producerId = cluster.node(1).cluster().nextProducerId().join();
    churnUntilTheMetadataStartsAnew();
    long nextLogId = image(1).nextLogId();
    for (int node : cluster.nodeIds()) {
      Path folder = DataFiles.foldersOf(cluster, node, MetadataImage.LOG_ID).get(0);
      eventually().until(() -> metadataOn(node).startOffset() > 0);
      eventually().until(() -> !Files.exists(folder.resolve("00000000000000000000.log")));
    }

    cluster.nodeIds().forEach(cluster::halt);
    cluster.startStopped();

    assertThat(SHARED.topic(Map.of()).logId(2).value()).isEqualTo(nextLogId);
    assertThat(cluster.node(1).cluster().nextProducerId().join()).isGreaterThan(producerId);
  }

  /** Goes on until node 1 has no entry left that it has now. */
  private void churnUntilTheMetadataStartsAnew() throws Exception {
    long end = metadataOn(1).committedOffset();
    for (int round = 0; metadataOn(1).startOffset() <= end; round++) {
      assertThat(round).as("topics without a snapshot").isLessThan(200);
      delete(SHARED.topic(Map.of()));
    }
  }

  private static void delete(LoneLog topic) throws Exception {
    SHARED.clients().admin().deleteTopics(List.of(topic.name())).all().get();
  }

  private ReplicatedLog metadataOn(int nodeId) {
    return cluster.node(nodeId).logs().log(MetadataImage.LOG_ID);
  }

  private MetadataImage image(int nodeId) {
    return cluster.node(nodeId).cluster().image();
  }

  /** Where the system lists them, which Linux does. */
  private static Stream<Path> openFiles() {
    return Stream.ofNullable(new File("/proc/self/fd").listFiles())
        .flatMap(Stream::of)
        .flatMap(
            link -> {
              try {
                return Stream.of(Files.readSymbolicLink(link.toPath()));
              } catch (IOException closedMeanwhile) {
                return Stream.empty();
              }
            });
  }
}
