package io.flotilla.testkit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeProcess;
import io.flotilla.testkit.ProcessCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.RequestHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** What SIGKILL, SIGTERM and SIGSTOP do to a cluster of real processes under load. */
class SignalsTest {
  /** More than the load ever writes. */
  private static final int NEVER_BYTES = 50 << 20;

  private static ProcessCluster cluster;
  private static LocalCluster folders;

  @BeforeAll
  static void startCluster(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) {
    cluster = ProcessCluster.start(directory, 3, Map.of());
    folders = new LocalCluster(directory);
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @BeforeEach
  void bringBackEveryNode() {
    cluster.startStopped();
  }

  @Test
  void recordsSurviveTheKillOfTheirLeaderOnceEachAndInOrder() throws Exception {
    Topics.create(cluster, "leader-killed", 3);
    int leader = Topics.replicas(cluster, "leader-killed").get(0);
    try (var load = new NumberedLoad(cluster.bootstrap(), "leader-killed", 3)) {
      load.awaitProgress();
      cluster.kill(leader);
      load.awaitProgress();
      load.finish();
      load.assertReadBackOnceEachAndInOrder();

      // The old leader may have had a tail that was never committed. It must not come back.
      cluster.startStopped();
      Topics.awaitSettled(cluster, "leader-killed");
      load.assertReadBackOnceEachAndInOrder();
    }
  }

  @Test
  void aNodeThatIsExitingIsNotTakenForAStranger() {
    NodeProcess node = folders.node(1);
    node.kill();

    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofNanos(1))
        .until(() -> node.process().isEmpty());
    assertThat(node.isRunning()).isFalse();
  }

  @Test
  void recordsSurviveTheKillOfAllThreeNodesOnceEachAndInOrder() throws Exception {
    Topics.create(cluster, "all-killed", 3);
    try (var load = new NumberedLoad(cluster.bootstrap(), "all-killed", 3)) {
      load.awaitProgress();
      cluster.kill(1, 2, 3);
      cluster.startStopped();
      load.awaitProgress();
      load.finish();
      load.assertReadBackOnceEachAndInOrder();
    }
  }

  @Test
  void terminatedLeaderHandsOverBeforeItExitsAndNoWriteFails() throws Exception {
    Topics.create(cluster, "handed-over", 1);
    List<Integer> replicas = Topics.replicas(cluster, "handed-over");
    try (var load = new NumberedLoad(cluster.bootstrap(), "handed-over", 1);
        Wire consumer = new Wire(cluster.address(replicas.get(0)))) {
      List<TopicPartition> partition = List.of(new TopicPartition("handed-over", 0));
      RequestHeader fetch =
          consumer.send(Wire.fetch(partition, NEVER_BYTES, NEVER_BYTES, Duration.ofMinutes(1)));
      load.awaitProgress();
      cluster.stop(replicas.get(0));

      assertThat(consumer.receive(fetch).errorCounts())
          .as("a node that merely exits closes this connection with no answer")
          .containsKey(Errors.NOT_LEADER_OR_FOLLOWER);
      // No waiting: the successor must already lead.
      assertThat(replicas.subList(1, 3)).anyMatch(id -> seenBy(id, "handed-over").leaderId() == id);
      assertThat(cluster.log(replicas.get(0))).endsWith("Stopped.\n");
      load.awaitProgress();
      load.finish();
      load.assertReadBackOnceEachAndInOrder();
    }
  }

  @Test
  void frozenFollowerLeavesTheIsrWithoutHoldingUpProducersAndThenCatchesUp() throws Exception {
    Topics.create(cluster, "frozen", 1);
    List<Integer> replicas = Topics.replicas(cluster, "frozen");
    int leader = replicas.get(0);
    int frozen = replicas.get(1);
    // The client must not wait for the frozen node, and has to outlive the leader.
    String bootstrap = cluster.address(leader) + "," + cluster.address(replicas.get(2));
    try (var load = new NumberedLoad(bootstrap, "frozen", 1)) {
      load.awaitProgress();
      cluster.pause(frozen);
      try {
        await()
            .atMost(Duration.ofSeconds(3))
            .until(() -> !seenBy(leader, "frozen").isrNodes().contains(frozen));
        load.awaitProgress();
        load.finish();
      } finally {
        cluster.resume(frozen);
      }
      Topics.awaitSettled(cluster, "frozen");

      // Without the leader, nothing can be read until the node that was frozen holds it all.
      cluster.kill(leader);
      load.assertReadBackOnceEachAndInOrder();
    }
  }

  private static MetadataResponsePartition seenBy(int id, String topic) {
    return Wire.partitions(cluster.address(id), topic).get(0);
  }
}
