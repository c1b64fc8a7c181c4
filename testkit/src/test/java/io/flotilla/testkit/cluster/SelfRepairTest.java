package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.testkit.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a Kafka client sees of nodes whose data is damaged or gone. */
class SelfRepairTest {
  private static final String METADATA = "logs/log-0/00000000000000000000.log";

  @TempDir private Path directory;
  private EmbeddedCluster cluster;
  private Clients clients;

  private void start(int nodes) {
    cluster = EmbeddedCluster.start(directory, nodes, Map.of());
    clients = new Clients(cluster);
  }

  @AfterEach
  void stop() {
    clients.close();
    cluster.close();
  }

  private Path dataOf(int id) {
    return cluster.settings(id).hostConfig().directories().get(0);
  }

  private void flipBit(int id, String file) throws IOException {
    byte[] bytes = Files.readAllBytes(dataOf(id).resolve(file));
    bytes[bytes.length / 2] ^= 1;
    Files.write(dataOf(id).resolve(file), bytes);
  }

  private void awaitFullIsr(String topic) {
    eventually()
        .untilAsserted(
            () -> assertThat(clients.partitions(topic)).allMatch(it -> it.isr().size() == 3));
  }

  @Test
  void everyNodeInTurnComesBackEmptyAndNothingIsLost() throws Exception {
    start(3);
    clients.create("orders", 3);

    for (int id : cluster.nodeIds()) {
      clients.writeToAll("orders", "before " + id);
      cluster.halt(id);
      Files.move(dataOf(id), directory.resolve("lost-" + id));
      cluster.start(id);
      eventually().untilAsserted(() -> assertThat(clients.leaders("orders")).contains(id));
      awaitFullIsr("orders");
    }

    assertThat(clients.read("orders", 1)).containsExactly("before 1", "before 2", "before 3");
    // A new topic is not taken for one that the new directories have lost, and so needs no survey.
    cluster.halt(3);
    clients.create("new", 1);
    assertThat(clients.writeToAll("new", "x")).containsExactly(0L);
  }

  @Test
  void damagedMetadataIsRepairedBeforeTheNodeServes() throws Exception {
    start(3);
    clients.create("orders", 3);
    cluster.stop(2);
    flipBit(2, METADATA);

    cluster.start(2);

    assertThat(cluster.node(2).cluster().image().topic("orders")).isNotNull();
    assertThat(dataOf(2).resolve(METADATA)).hasSameBinaryContentAs(dataOf(1).resolve(METADATA));
  }

  @Test
  void aLoneNodeWithDamagedMetadataStopsAndSaysWhatToDo() throws IOException {
    start(1);
    cluster.stop(1);

    flipBit(1, METADATA);

    assertThatThrownBy(() -> cluster.start(1))
        .hasMessageContainingAll("metadata cannot be repaired", METADATA, "from a backup");
  }
}
