package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static io.flotilla.testkit.cluster.Clients.ids;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.ClusterException;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.SettingsChange;
import io.flotilla.node.metadata.Topic;
import io.flotilla.testkit.EmbeddedCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Topics on three nodes that all stay up. */
class TopicLifecycleTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private static EmbeddedCluster cluster;
  private static Clients clients;
  private static List<Cluster> nodes;

  @BeforeAll
  static void start(@TempDir Path directory) {
    cluster = EmbeddedCluster.start(directory, 3, Map.of("num.partitions", "2"));
    clients = new Clients(cluster);
    nodes = cluster.nodeIds().stream().map(id -> cluster.node(id).cluster()).toList();
  }

  @AfterAll
  static void stop() {
    clients.close();
    cluster.close();
  }

  @Test
  void aNewTopicHasEvenLeadersAndEveryReplicaInSync() throws Exception {
    clients.create("even", 6);

    assertThat(clients.leaders("even")).containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3);
    assertThat(clients.partitions("even"))
        .allSatisfy(
            partition -> {
              assertThat(partition.leader()).isEqualTo(partition.replicas().get(0));
              assertThat(ids(partition.isr())).containsExactlyInAnyOrder(1, 2, 3);
            });
  }

  @Test
  void everyNodeTakesAChangeAndAllKnowOfItByTheAnswer() {
    for (Cluster asked : nodes) {
      String name = "through-" + asked.nodeId();

      asked.createTopic(withDefaults(name), false, TIMEOUT).join();
      asked.addPartitions(name, 4, List.of(), false, TIMEOUT).join();
      for (Cluster node : nodes) {
        assertThat(node.image().topic(name).partitions())
            .hasSize(4)
            .allMatch(it -> node.leadership(it).hasLeader() && node.localLog(it) != null);
      }

      SettingsChange change = SettingsChange.update(Map.of("min.insync.replicas", "3"), Set.of());
      asked.alterSettings(name, change, false, TIMEOUT).join();
      assertThat(nodes)
          .allMatch(it -> it.settings(it.image().topic(name)).minInsyncReplicas() == 3);

      asked.deleteTopic(name, false, TIMEOUT).join();
      assertThat(nodes).allMatch(it -> it.image().topic(name) == null);
    }
  }

  @Test
  void ofManyCreatesOfOneNameExactlyOneWins() {
    List<CompletableFuture<Object>> outcomes =
        IntStream.range(0, 30)
            .mapToObj(i -> nodes.get(i % 3).createTopic(withDefaults("contested"), false, TIMEOUT))
            .map(
                it ->
                    it.<Object>handle(
                        (won, e) -> e instanceof ClusterException lost ? lost.reason() : "won"))
            .toList();

    assertThat(outcomes.stream().collect(groupingBy(CompletableFuture::join, counting())))
        .isEqualTo(Map.of("won", 1L, ClusterException.Reason.TOPIC_EXISTS, 29L));
  }

  @Test
  void theFirstWriteCreatesATopicWithThreeReplicas() throws Exception {
    assertThat(clients.writeToAll("first-use", "hello")).containsExactly(0L, 0L);

    assertThat(clients.partitions("first-use")).allMatch(it -> it.replicas().size() == 3);
  }

  @Test
  void addedPartitionsTakeWritesAndTheOldOnesKeepTheirs() throws Exception {
    clients.create(new NewTopic("growing", Map.of(0, List.of(3, 1))));
    clients.writeToAll("growing", "before");

    clients.admin().createPartitions(Map.of("growing", NewPartitions.increaseTo(3))).all().get();

    assertThat(clients.writeToAll("growing", "after")).containsExactly(1L, 0L, 0L);
    assertThat(clients.leaders("growing")).startsWith(3).containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void aDeletedTopicLeavesNothingAndItsNameStartsAfresh() throws Exception {
    clients.create(new NewTopic("reborn", 1, (short) 2));
    clients.writeToAll("reborn", "old");
    Uuid firstId = clients.describe("reborn").topicId();
    Partition old = nodes.get(0).image().topic("reborn").partition(0);

    clients.admin().deleteTopics(List.of("reborn")).all().get();
    clients.create("reborn", 1);
    clients.writeToAll("reborn", "new");

    assertThat(clients.read("reborn", 0)).containsExactly("new");
    assertThat(clients.describe("reborn").topicId()).isNotEqualTo(firstId);
    eventually()
        .untilAsserted(
            () ->
                assertThat(nodes)
                    .allMatch(it -> it.localLog(old) == null && !it.leadership(old).hasLeader()));
  }

  @Test
  void whatIsRefusedOrOnlyValidatedIsNotCreated() throws Exception {
    assertThatThrownBy(() -> clients.create(new NewTopic("never", 1, (short) 4)))
        .hasCauseInstanceOf(InvalidReplicationFactorException.class);
    assertThatThrownBy(() -> clients.create("never", Cluster.MAX_REPLICAS_PER_NODE + 1))
        .hasCauseInstanceOf(PolicyViolationException.class);
    NewTopic plain = new NewTopic("never", 1, (short) 1);
    clients
        .admin()
        .createTopics(List.of(plain), new CreateTopicsOptions().validateOnly(true))
        .all()
        .get();
    assertThatThrownBy(() -> clients.create(plain.configs(Map.of("min.insync.replicas", "0"))))
        .hasCauseInstanceOf(InvalidConfigurationException.class);

    assertThat(clients.admin().listTopics().names().get()).doesNotContain("never");
  }

  @Test
  void oneRequestCreatesHundredsOfTopicsWithEvenLeaders() throws Exception {
    List<String> names = IntStream.range(0, 150).mapToObj(i -> "many-" + i).toList();

    clients
        .admin()
        .createTopics(names.stream().map(it -> new NewTopic(it, 1, (short) 1)).toList())
        .all()
        .get();

    Cluster node = nodes.get(0);
    List<Topic> topics = names.stream().map(node.image()::topic).toList();
    Map<Integer, Long> led =
        topics.stream()
            .collect(groupingBy(it -> node.leadership(it.partition(0)).leader(), counting()));
    assertThat(led).containsOnlyKeys(1, 2, 3);
    assertThat(led.values()).allMatch(count -> count >= 48);
    clients.admin().deleteTopics(names).all().get();
    assertThat(clients.admin().listTopics().names().get()).doesNotContainAnyElementsOf(names);
  }

  @Test
  void noTwoProducersGetTheSameId() {
    List<CompletableFuture<Long>> ids =
        IntStream.range(0, 7_500).mapToObj(i -> nodes.get(i % 3).nextProducerId()).toList();

    assertThat(Set.copyOf(ids.stream().map(CompletableFuture::join).toList())).hasSize(7_500);
  }

  private static io.flotilla.node.metadata.NewTopic withDefaults(String name) {
    return io.flotilla.node.metadata.NewTopic.withDefaults(name);
  }
}
