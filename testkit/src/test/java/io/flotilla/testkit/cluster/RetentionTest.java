package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.testkit.EmbeddedCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Old records go, by age, by size and on request, and the start offset only rises. */
class RetentionTest {
  @TempDir static Path directory;
  @RegisterExtension static final SharedCluster SHARED = new SharedCluster(() -> directory);

  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final String KILOBYTE = "k=" + "x".repeat(1024);
  private static final Map<String, String> EIGHT_KILOBYTES =
      Map.of("segment.bytes", "2048", "retention.bytes", "8192");

  private final EmbeddedCluster cluster = SHARED.cluster();

  @Test
  void segmentsThatAreTooOldGoAndLaterOnesStay() throws Exception {
    LoneLog topic = SHARED.topic(Map.of("segment.bytes", "1024", "retention.ms", "-1"));
    topic.write("none", System.currentTimeMillis() - 2 * HOUR, kilobytes(4));
    topic.write(kilobytes(2));
    assertThat(topic.read()).hasSize(6);

    topic.set("retention.ms", Long.toString(HOUR));

    eventually().until(() -> topic.startOffset() == 4);
    assertThat(topic.read()).containsExactly("4:" + KILOBYTE, "5:" + KILOBYTE);
    assertThatThrownBy(() -> topic.readFrom(3)).isInstanceOf(OffsetOutOfRangeException.class);
  }

  @Test
  void aQuietTopicExpiresWholeAndKeepsItsEndOffsetOverARestart() throws Exception {
    LoneLog topic = SHARED.topic(Map.of("retention.ms", "100"));
    topic.write("a=1,b=2,c=3");

    eventually().until(() -> topic.startOffset() == 3);
    eventually().until(() -> topic.bytesOn(1) + topic.bytesOn(2) + topic.bytesOn(3) == 0);
    cluster.nodeIds().forEach(cluster::halt);
    cluster.startStopped();

    assertThat(List.of(topic.startOffset(), topic.endOffset())).containsOnly(3L);
    assertThat(topic.write("d=4")).isEqualTo(3);
  }

  @Test
  void everyReplicaShrinksToItsSizeLimitAndNoFurther() throws Exception {
    LoneLog topic = SHARED.topic(EIGHT_KILOBYTES);

    topic.write(kilobytes(60));

    for (int node : cluster.nodeIds()) {
      eventually().untilAsserted(() -> assertThat(topic.bytesOn(node)).isBetween(8192L, 12_288L));
      eventually().until(() -> DataFiles.bytesOf(cluster, node, topic.logId(node)) < 16_384);
    }
    assertThat(topic.readFrom(53)).hasSize(7).endsWith("59:" + KILOBYTE);
  }

  @Test
  void aStartOffsetInsideABatchOutlastsItsLeader() throws Exception {
    LoneLog topic = SHARED.topic(Map.of());
    topic.write("a=1,b=2,c=3 d=4");
    topic.deleteBefore(2);

    cluster.halt(1);

    assertThat(topic.startOffset()).isEqualTo(2);
    assertThat(topic.read()).containsExactly("2:c=3", "3:d=4");
  }

  @Test
  void aNodeThatIsAwayHoldsNothingBackAndCatchesUpFromTheNewStart() throws Exception {
    LoneLog topic = SHARED.topic(EIGHT_KILOBYTES);
    topic.write("first=1");
    cluster.halt(3);
    topic.write(kilobytes(40));
    eventually().until(() -> topic.bytesOn(1) <= 12_288 && topic.bytesOn(2) <= 12_288);
    topic.set("retention.bytes", "-1");
    long start = topic.startOffset();

    cluster.start(3);
    topic.leadFrom(3);

    assertThat(topic.startOffset()).isGreaterThanOrEqualTo(start).isPositive();
    assertThat(topic.readFrom(34)).hasSize(7).endsWith("40:" + KILOBYTE);
  }

  private static String kilobytes(int batches) {
    return String.join(" ", nCopies(batches, KILOBYTE));
  }
}
