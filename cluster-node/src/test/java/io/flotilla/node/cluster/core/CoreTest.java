package io.flotilla.node.cluster.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.HostListener;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.LogPolicy;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.host.LogHost;
import io.flotilla.log.host.Platform;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.SettingsChange;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.partition.KafkaRecords;
import io.flotilla.node.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The core of a single node, through the accidents that a failover causes only by chance. */
class CoreTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final List<Throwable> faults = new CopyOnWriteArrayList<>();
  private final MeddlingHost meddling = new MeddlingHost();
  @TempDir Path directory;
  private LogHost host;
  private Core core;
  private Cluster cluster;

  @BeforeEach
  void start() {
    assertThat(launch()).succeedsWithin(TIMEOUT);
  }

  private CompletableFuture<Void> launch() {
    Settings settings =
        Settings.of(Map.of("log.dirs", directory.toString(), "journal.file.bytes", "1048576"));
    CompletableFuture<Core> started = new CompletableFuture<>();
    host =
        LogHost.open(
            settings.hostConfig(),
            new Platform(Disk.local(), InstantSource.system(), new KafkaRecords()),
            listenerFor(started));
    core = new Core(settings, meddling.around(host), InstantSource.system(), faults::add);
    cluster = core.cluster();
    started.complete(core);
    CompletableFuture<Void> ready = new CompletableFuture<>();
    core.start(() -> ready.complete(null));
    return ready;
  }

  @AfterEach
  void stop() {
    core.close();
    host.close();
    assertThat(faults).isEmpty();
  }

  @Test
  void aChangeWhoseReplyIsLostSucceedsAndHappensOnce() {
    meddling.loseNextReply.set(true);
    assertThat(create("orders")).succeedsWithin(TIMEOUT);

    meddling.loseNextReply.set(true);
    assertThat(cluster.addPartitions("orders", 2, List.of(), false, TIMEOUT))
        .succeedsWithin(TIMEOUT);

    meddling.loseNextReply.set(true);
    assertThat(cluster.deleteTopic("orders", false, TIMEOUT)).succeedsWithin(TIMEOUT);

    assertThat(cluster.image().nextLogId()).isEqualTo(3);
  }

  @Test
  void anAppendThatLandsAfterItTimedOutVoidsTheDecisionThatDidNotKnowOfIt() {
    meddling.delayNextAppend.set(true);
    CompletableFuture<TopicSummary> late = create("late");
    await().pollInterval(Duration.ofMillis(1)).until(() -> !meddling.delayNextAppend.get());

    CompletableFuture<TopicSummary> next = create("next");

    assertThat(late).succeedsWithin(TIMEOUT);
    assertThat(next).succeedsWithin(TIMEOUT);
    assertThat(cluster.image().topics())
        .map(topic -> topic.partition(0).logId())
        .containsExactly(new LogId(1), new LogId(2));
    assertThat(cluster.image().topics()).map(Topic::summary).contains(late.join(), next.join());
  }

  @Test
  void replayCreatesNoReplicaOfATopicThatItGoesOnToDelete() {
    create("gone").join();
    create("kept").join();
    cluster.deleteTopic("gone", false, TIMEOUT).join();
    long endOffset = cluster.image().endOffset();
    stop();
    meddling.created.clear();

    start();

    LogId kept = cluster.image().topic("kept").partition(0).logId();
    assertThat(meddling.created).containsExactly(MetadataImage.LOG_ID, kept);
    await().until(() -> host.logIds().equals(Set.of(MetadataImage.LOG_ID, kept)));
    assertThat(cluster.image().endOffset()).as("an unchanged registration").isEqualTo(endOffset);
  }

  @Test
  void aRestartedNodeDeletesNothingUntilItKnowsThatItsImageIsCurrent() {
    Map<String, String> settings =
        Map.of("cleanup.policy", "compact,delete", "retention.ms", "5", "segment.bytes", "2048");
    cluster.createTopic(new NewTopic("brief", 1, 1, List.of(), settings), false, TIMEOUT).join();
    stop();
    meddling.policies.clear();
    meddling.cutOff.set(true);

    launch();

    await().until(() -> !meddling.policies.isEmpty());
    assertThat(meddling.policies)
        .allMatch(it -> it.segmentBytes() == 2048)
        .allMatch(it -> it.retentionMillis() == LogPolicy.UNLIMITED && it.compaction() == null);
    meddling.cutOff.set(false);
    await()
        .until(
            () ->
                meddling.policies.stream()
                    .anyMatch(it -> it.retentionMillis() == 5 && it.compaction() != null));
  }

  @Test
  void aChangeThatClashesWithASettingOfTheTopicIsRefused() {
    create("orders").join();
    alter("max.compaction.lag.ms", "5").join();

    assertThat(alter("min.compaction.lag.ms", "6"))
        .failsWithin(TIMEOUT)
        .withThrowableThat()
        .withMessageContaining("cannot exceed max.compaction.lag.ms");
  }

  @Test
  void aCallThatCannotBeReadFailsAndHarmsNothing() {
    assertThat(core.called(new byte[] {9, 9})).failsWithin(TIMEOUT);

    assertThat(create("orders")).succeedsWithin(TIMEOUT);
  }

  @Test
  void aClosedCoreLeavesNoCallerWaiting() {
    core.close();

    assertThat(create("orders")).isCompletedExceptionally();
  }

  private CompletableFuture<TopicSummary> create(String name) {
    return cluster.createTopic(NewTopic.withDefaults(name), false, TIMEOUT);
  }

  private CompletableFuture<TopicSummary> alter(String key, String value) {
    SettingsChange change = SettingsChange.update(Map.of(key, value), Set.of());
    return cluster.alterSettings("orders", change, false, TIMEOUT);
  }

  private HostListener listenerFor(CompletableFuture<Core> started) {
    return new HostListener() {
      @Override
      public void leadershipChanged(LogId id, Leadership leadership) {
        started.thenAccept(it -> it.leadershipChanged(id, leadership));
      }

      @Override
      public CompletableFuture<byte[]> called(int fromNodeId, byte[] request) {
        return started.thenCompose(it -> it.called(request));
      }

      @Override
      public void failed(Throwable cause) {
        faults.add(cause);
      }
    };
  }
}
