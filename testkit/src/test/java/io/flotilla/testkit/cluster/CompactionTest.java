package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.testkit.EmbeddedCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The latest value of every key survives at its offset, and no deleted key returns. */
class CompactionTest {
  @TempDir static Path directory;
  @RegisterExtension static final SharedCluster SHARED = new SharedCluster(() -> directory);

  private static final long HOUR = Duration.ofHours(1).toMillis();

  private final EmbeddedCluster cluster = SHARED.cluster();
  private final long now = System.currentTimeMillis();

  @ParameterizedTest
  @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
  void supersededRecordsGoAndATombstoneAfterItsTime(String codec) throws Exception {
    LoneLog topic = compacted(Map.of());

    topic.write(codec, now, "a=1,b=1,c=1,a=2 d=1 b=2,c,d=2 e=1");

    awaitRecords(topic, "3:a=2", "5:b=2", "6:c", "7:d=2", "8:e=1");
    topic.set("delete.retention.ms", "0");
    topic.write(codec, now, "e=2");
    awaitRecords(topic, "3:a=2", "5:b=2", "7:d=2", "9:e=2");
    assertThat(topic.startOffset()).isZero();
  }

  @Test
  void aConsumerReachesTheEndFromAnyOffsetThoughTheLastRecordsAreGone() throws Exception {
    LoneLog topic = compacted(Map.of("delete.retention.ms", "0"));

    topic.write("b=1 a=1 b=2 b");

    awaitRecords(topic, "1:a=1");
    assertThat(topic.endOffset()).isEqualTo(4);
    for (long offset = 2; offset <= 4; offset++) {
      assertThat(topic.readFrom(offset)).isEmpty();
    }
    assertThat(topic.write("c=1")).isEqualTo(4);
  }

  @Test
  void aReplicaThatWasAwayLongerThanATombstoneBringsNoDeletedKeyBack() throws Exception {
    LoneLog topic = compacted(Map.of("delete.retention.ms", "0"));
    topic.write("secret=1,kept=1");
    eventually().until(() -> topic.replicaOn(3).committedOffset() == 2);
    cluster.halt(3);
    topic.write("secret later=1");
    awaitRecords(topic, "1:kept=1", "3:later=1");

    cluster.start(3);
    topic.leadFrom(3);

    assertThat(topic.read()).containsExactly("1:kept=1", "3:later=1");
  }

  @Test
  void recordsYoungerThanTheLagAreLeftAlone() throws Exception {
    LoneLog topic =
        compacted(Map.of("min.compaction.lag.ms", Long.toString(HOUR), "segment.bytes", "1024"));
    String large = "x".repeat(1024);

    topic.write("none", now - 2 * HOUR, "a=1,a=" + large);
    topic.write("b=1,b=" + large + " c=1");

    awaitRecords(topic, "1:a=" + large, "2:b=1", "3:b=" + large, "4:c=1");
  }

  @Test
  void lookupsByTimeSkipWhatIsCompactedAway() throws Exception {
    LoneLog topic = compacted(Map.of());
    topic.write("none", now - 10, "a=1");
    topic.write("none", now - 50, "b=1");
    topic.write("none", now - 30, "c=1");
    topic.write("none", now - 40, "a=2");

    awaitRecords(topic, "1:b=1", "2:c=1", "3:a=2");

    assertThat(topic.offset(OffsetSpec.maxTimestamp())).isEqualTo(2);
    assertThat(topic.offset(OffsetSpec.forTimestamp(now - 45))).isEqualTo(2);
    assertThat(topic.offset(OffsetSpec.forTimestamp(now - 20))).isEqualTo(-1);
  }

  @Test
  void retentionAppliesOnceThePolicyAlsoDeletes() throws Exception {
    LoneLog topic = compacted(Map.of("retention.ms", "1"));
    topic.write("a=1,a=2");
    awaitRecords(topic, "1:a=2");

    topic.set("cleanup.policy", "compact,delete");

    eventually().until(() -> topic.startOffset() == 2);
    assertThat(topic.endOffset()).isEqualTo(2);
  }

  private static LoneLog compacted(Map<String, String> more) throws Exception {
    Map<String, String> settings = new HashMap<>(more);
    settings.putAll(
        Map.of("cleanup.policy", "compact", "segment.ms", "20", "min.cleanable.dirty.ratio", "0"));
    return SHARED.topic(settings);
  }

  private static void awaitRecords(LoneLog topic, String... records) {
    eventually().untilAsserted(() -> assertThat(topic.read()).isEqualTo(List.of(records)));
  }
}
