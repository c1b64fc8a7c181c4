package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.testkit.EmbeddedCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes that are under way while the leader of the metadata goes away. */
class MetadataFailoverTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Map<Integer, FaultyDisk> disks =
      Map.of(1, new FaultyDisk(), 2, new FaultyDisk(), 3, new FaultyDisk());
  private EmbeddedCluster cluster;
  private int leader;
  private Cluster follower;

  @BeforeEach
  void start(@TempDir Path directory) {
    cluster = EmbeddedCluster.start(directory, 3, Map.of(), disks::get);
    leader = cluster.node(1).cluster().controllerId();
    follower = cluster.node(leader % 3 + 1).cluster();
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void everyCreateSucceedsOnceThoughTheLeaderCrashesAmongThem() {
    CompletableFuture<Void> crashed =
        CompletableFuture.runAsync(
            () -> {
              eventually().until(() -> follower.image().topics().size() >= 5);
              cluster.halt(leader);
            },
            task -> new Thread(task).start());
    List<CompletableFuture<TopicSummary>> creates = new ArrayList<>();

    eventually()
        .pollInterval(Duration.ofMillis(10))
        .until(() -> creates.add(create("topic-" + creates.size())) && crashed.isDone());

    crashed.join();
    assertThat(creates).allSatisfy(create -> assertThat(create).succeedsWithin(TIMEOUT));
    assertThat(follower.image().topics()).hasSameSizeAs(creates);
    assertThat(follower.controllerId()).isNotEqualTo(leader);
  }

  @Test
  void aLeaderWhoseSyncFailsStopsLoudlyAndTheOthersCarryTheChange() {
    disks.get(leader).failSyncs();

    assertThat(create("orders")).succeedsWithin(TIMEOUT);

    assertThat(cluster.node(leader).stopped()).failsWithin(TIMEOUT);
    assertThat(cluster.node(leader).stopped()).isCompletedExceptionally();
  }

  private CompletableFuture<TopicSummary> create(String name) {
    return follower.createTopic(NewTopic.withDefaults(name), false, TIMEOUT);
  }
}
