package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static io.flotilla.testkit.cluster.Clients.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.ClusterException;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Partition;
import io.flotilla.testkit.EmbeddedCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three nodes, of which some stop and come back. */
class NodeLossTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private EmbeddedCluster cluster;
  private Clients clients;

  @BeforeEach
  void start(@TempDir Path directory) {
    cluster = EmbeddedCluster.start(directory, 3, Map.of());
    clients = new Clients(cluster);
  }

  @AfterEach
  void stop() {
    clients.close();
    cluster.close();
  }

  @Test
  void withOneDownTopicsAreCreatedAndWrittenAndItGetsItsShareOnItsReturn() throws Exception {
    clients.create("old", 6);
    cluster.halt(1);

    clients.create("new", 3);

    assertThat(clients.partitions("new")).allMatch(it -> it.replicas().size() == 3);
    assertThat(clients.writeToAll("new", "x")).containsExactly(0L, 0L, 0L);
    assertThat(clients.writeToAll("old", "x")).hasSize(6);
    assertThat(clients.leaders("old")).containsOnly(2, 3);

    cluster.start(1);

    eventually()
        .untilAsserted(
            () -> {
              assertThat(clients.leaders("old")).containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3);
              assertThat(clients.leaders("new")).containsExactlyInAnyOrder(1, 2, 3);
            });
    assertThat(clients.read("new", clients.leaders("new").indexOf(1))).containsExactly("x");
  }

  @Test
  void aLoneSurvivorAnswersMetadataRefusesChangesAndRecoversUnaided() throws Exception {
    clients.create("orders", 3);
    clients.writeToAll("orders", "before");
    cluster.halt(1);
    cluster.halt(2);
    eventually().until(() -> core(3).liveNodes().size() == 1);
    assertAnswersMetadataAndRefusesChanges(3);

    cluster.halt(3);
    cluster.start(3);
    assertAnswersMetadataAndRefusesChanges(3);

    cluster.start(2);
    clients.create("later", 1);
    assertThat(clients.writeToAll("orders", "after")).containsExactly(1L, 1L, 1L);
    assertThat(clients.admin().listTopics().names().get()).containsOnly("orders", "later");
  }

  private void assertAnswersMetadataAndRefusesChanges(int survivor) throws Exception {
    try (Clients fresh = new Clients(cluster)) {
      assertThat(fresh.admin().listTopics().names().get()).containsExactly("orders");
      eventually().untilAsserted(() -> assertThat(fresh.leaders("orders")).containsOnly(-1));
    }
    assertThat(core(survivor).createTopic(NewTopic.withDefaults("refused"), false, TIMEOUT))
        .failsWithin(Duration.ofSeconds(2))
        .withThrowableThat()
        .havingCause()
        .isInstanceOfSatisfying(
            ClusterException.class,
            e -> assertThat(e.reason()).isEqualTo(ClusterException.Reason.UNAVAILABLE))
        .withMessageContaining("majority");
  }

  @Test
  void aNodeThatIsClosedHandsOverFirstAndNoWriteIsLost() throws Exception {
    clients.create("busy", 3);
    Partition led = partitions(1, "busy").get(clients.leaders("busy").indexOf(1));
    List<Future<RecordMetadata>> sends = new ArrayList<>();
    try (Producer<String, String> producer = clients.producer()) {
      Runnable send =
          () ->
              sends.add(
                  producer.send(
                      new ProducerRecord<>("busy", led.index(), null, "v" + sends.size())));
      send.run();
      sends.get(0).get();
      Cluster witness = core(2);
      CompletableFuture<Void> stopped =
          CompletableFuture.runAsync(() -> cluster.stop(1), task -> new Thread(task).start());
      AtomicBoolean ledByAnotherWhileItWasUp = new AtomicBoolean();

      eventually()
          .pollInterval(Duration.ofMillis(2))
          .until(
              () -> {
                send.run();
                int leader = witness.leadership(led).leader();
                if (leader > 1 && witness.liveNodes().size() == 3) {
                  ledByAnotherWhileItWasUp.set(true);
                }
                return stopped.isDone();
              });

      stopped.join();
      assertThat(ledByAnotherWhileItWasUp).isTrue();
    }
    assertThat(sends).allSatisfy(send -> assertThat(send).succeedsWithin(TIMEOUT));
    assertThat(clients.read("busy", led.index()))
        .isEqualTo(IntStream.range(0, sends.size()).mapToObj(i -> "v" + i).toList());
  }

  @Test
  void aNodeThatWasDownDuringADeleteDropsItsReplicas() throws Exception {
    clients.create("doomed", 2);
    clients.writeToAll("doomed", "old");
    List<Partition> old = partitions(3, "doomed");
    assertThat(old).allMatch(it -> core(3).localLog(it) != null);
    cluster.halt(3);
    clients.admin().deleteTopics(List.of("doomed")).all().get();
    clients.create("doomed", 1);

    cluster.start(3);

    eventually().until(() -> old.stream().allMatch(it -> core(3).localLog(it) == null));
    eventually()
        .untilAsserted(
            () -> assertThat(ids(clients.partitions("doomed").get(0).isr())).contains(3));
    assertThat(clients.read("doomed", 0)).isEmpty();
  }

  @Test
  void allNodesRestartWithTheirTopicsRecordsAndProducerIds() throws Exception {
    clients.create(
        new org.apache.kafka.clients.admin.NewTopic("kept", 3, (short) 3)
            .configs(Map.of("max.message.bytes", "4096")));
    clients.create("gone", 1);
    clients.writeToAll("kept", "before");
    Partition gone = partitions(1, "gone").get(0);
    clients.admin().deleteTopics(List.of("gone")).all().get();
    TopicDescription before = clients.describe("kept");
    String clusterId = core(1).clusterId();
    long producerId = core(1).nextProducerId().join();

    cluster.nodeIds().forEach(cluster::halt);
    cluster.startStopped();

    assertThat(clients.admin().listTopics().names().get()).containsExactly("kept");
    assertThat(clients.describe("kept").topicId()).isEqualTo(before.topicId());
    assertThat(core(2).settings(core(2).image().topic("kept")).maxMessageBytes()).isEqualTo(4096);
    assertThat(core(3).clusterId()).isEqualTo(clusterId);
    assertThat(core(1).nextProducerId().join()).isGreaterThan(producerId);
    clients.writeToAll("kept", "after");
    assertThat(clients.read("kept", 2)).containsExactly("before", "after");
    assertThat(cluster.nodeIds()).allMatch(id -> core(id).localLog(gone) == null);
  }

  private Cluster core(int id) {
    return cluster.node(id).cluster();
  }

  private List<Partition> partitions(int id, String topic) {
    return core(id).image().topic(topic).partitions();
  }
}
