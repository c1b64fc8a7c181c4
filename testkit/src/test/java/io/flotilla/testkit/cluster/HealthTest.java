package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.FaultyDisk;
import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.http.Page;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The health checks through a node's life. A node that is not ready is still alive throughout. */
class HealthTest {
  private static final Map<String, String> QUICK = Map.of("election.timeout.ms", "500");

  @TempDir Path directory;
  private final FaultyDisk disk = new FaultyDisk();
  private EmbeddedCluster cluster;

  @AfterEach
  void stop() {
    disk.resumeSyncs();
    cluster.close();
  }

  @Test
  void aNodeIsReadyOnlyWithAMajorityAndOnceItHasCaughtUp() throws Exception {
    cluster = EmbeddedCluster.start(directory, 3, Map.of(), id -> id == 1 ? disk : Disk.local());
    try (Clients clients = new Clients(cluster)) {
      clients.create("orders", 1);
      cluster.halt(1);
      clients.writeToAll("orders", "missed");
    }

    // Within the reserve, the metadata goes on and records are refused.
    disk.reportRoom(200 << 20);
    cluster.start(1);
    awaitNotReady("catching up, with 1 of its replicas");
    disk.reportRoom(1L << 40);
    awaitReady();

    cluster.halt(3);
    eventually().until(() -> cluster.node(1).cluster().liveNodes().size() == 2);
    assertThat(get("/health/ready").status()).isEqualTo(200);
    cluster.halt(2);
    awaitNotReady("reaches 1 of 3 nodes");
  }

  @Test
  void afterACutThatNoProbeSawAReplicaWithNoKnownLeaderIsAwaitedForAWhile() throws Exception {
    cluster = EmbeddedCluster.start(directory, 3, QUICK);
    try (Clients clients = new Clients(cluster)) {
      clients.create(new NewTopic("pair", Map.of(0, List.of(3, 1))));
    }
    awaitReady();
    cluster.halt(3);
    eventually().until(() -> get("/metrics").sum("flotilla_leaderless_partitions") == 1);

    cluster.halt(2);
    eventually().until(() -> cluster.node(1).cluster().isCutOff());
    cluster.start(2);
    eventually().until(() -> !cluster.node(1).cluster().isCutOff());

    awaitNotReady("catching up, with 1 of its replicas");
    awaitReady();
  }

  @Test
  void aFounderThatIsAloneSaysWhatItWaitsFor() {
    cluster = EmbeddedCluster.prepare(directory, 3, Map.of());
    cluster.launch(1);

    awaitNotReady("waits to join its cluster, and so far reaches the nodes [1]");
    assertThat(get("/")).isEqualTo(get("/health/ready"));
    assertThat(get("/metrics").status()).isEqualTo(200);
    assertThat(get("/metrics").values("flotilla_node_ready", "node=\"1\"")).containsExactly(0.0);
  }

  @Test
  void thePortAnswersWhileTheLoopOrTheDiskIsStuckAndDuringRecovery() {
    cluster = EmbeddedCluster.start(directory, 1, QUICK, id -> disk);
    awaitReady();

    CompletableFuture<Void> release = new CompletableFuture<>();
    cluster.node(1).logs().eventLoop().execute(release::join);
    try {
      awaitNotReady("logs has been stuck");
      assertThat(get("/metrics").text())
          .contains("flotilla_repairs_total")
          .doesNotContain("flotilla_damaged_replicas");
    } finally {
      release.complete(null);
    }
    awaitReady();

    disk.stallSyncs();
    cluster.node(1).cluster().nextProducerId();
    awaitNotReady("A sync in " + directory);
    assertThat(get("/metrics").values("flotilla_node_ready")).containsExactly(0.0);
    disk.resumeSyncs();
    awaitReady();

    cluster.stop(1);
    disk.stallSyncs();
    CompletableFuture<Void> started = CompletableFuture.runAsync(() -> cluster.start(1));
    try {
      awaitNotReady("recovering");
    } finally {
      disk.resumeSyncs();
      started.join();
    }
    awaitReady();
  }

  private void awaitReady() {
    eventually()
        .untilAsserted(
            () ->
                assertThat(get("/health/ready")).isEqualTo(new Page(200, "The node is ready.\n")));
  }

  private void awaitNotReady(String cause) {
    eventually()
        .ignoreException(UncheckedIOException.class)
        .untilAsserted(
            () -> {
              Page page = get("/health/ready");
              assertThat(page.text()).contains(cause);
              assertThat(page.status()).isEqualTo(503);
            });
    assertThat(get("/health/live").status()).isEqualTo(200);
  }

  private Page get(String path) {
    return Page.get(cluster.httpAddress(1), path);
  }
}
