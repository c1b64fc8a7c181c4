package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static io.flotilla.testkit.cluster.Clients.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.log.StartException;
import io.flotilla.node.Node;
import io.flotilla.node.metadata.Endpoint;
import io.flotilla.node.settings.Listener;
import io.flotilla.node.settings.Settings;
import io.flotilla.testkit.EmbeddedCluster;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clusters of several sizes, from their first start. */
class FormationTest {
  @TempDir Path directory;

  @Test
  void oneNodeIsAClusterAndKeepsItsDataOverARestart() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(directory, 1, Map.of());
        Clients clients = new Clients(cluster)) {
      clients.writeToAll("alone", "first");

      cluster.stop(1);
      cluster.start(1);

      clients.writeToAll("alone", "second");
      assertThat(clients.read("alone", 0)).containsExactly("first", "second");
      assertThat(ids(clients.partitions("alone").get(0).replicas())).containsExactly(1);
    }
  }

  @Test
  void foundersStartInAnyOrderAndServeOnceTheLastIsUp() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.prepare(directory, 3, Map.of())) {
      Node third = cluster.launch(3);
      Node second = cluster.launch(2);
      eventually()
          .during(Duration.ofMillis(500))
          .until(() -> !third.serving().isDone() && !second.serving().isDone());

      cluster.startStopped();

      try (Clients clients = new Clients(cluster)) {
        DescribeClusterResult described = clients.admin().describeCluster();
        assertThat(ids(List.copyOf(described.nodes().get()))).containsExactlyInAnyOrder(1, 2, 3);
        assertThat(Uuid.fromString(described.clusterId().get()))
            .hasToString(second.cluster().clusterId())
            .hasToString(third.cluster().clusterId());
      }
    }
  }

  @Test
  void fiveNodesShareTheReplicasAndOutliveTwo() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(directory, 5, Map.of());
        Clients clients = new Clients(cluster)) {
      clients.create("wide", 5);
      assertThat(clients.leaders("wide")).containsExactlyInAnyOrder(1, 2, 3, 4, 5);
      assertThat(clients.partitions("wide"))
          .flatMap(it -> ids(it.replicas()))
          .containsExactlyInAnyOrder(1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5);

      cluster.halt(1);
      cluster.halt(2);
      eventually()
          .until(
              () ->
                  List.of(3, 4, 5).stream()
                      .allMatch(id -> cluster.node(id).cluster().liveNodes().size() == 3));

      clients.create("after", 3);
      assertThat(clients.writeToAll("after", "x")).containsExactly(0L, 0L, 0L);
    }
  }

  @Test
  void aNodeThatIsGivenAnotherAddressRegistersIt() {
    Settings first;
    try (EmbeddedCluster cluster = EmbeddedCluster.start(directory, 1, Map.of())) {
      first = cluster.settings(1);
    }
    int port = first.listeners().get(0).advertisedPort();
    Settings renamed =
        Settings.of(
            Map.of(
                "log.dirs", first.hostConfig().directories().get(0).toString(),
                "journal.file.bytes", Integer.toString(first.hostConfig().journalFileBytes()),
                "port", Integer.toString(port),
                "advertised.listeners", "PLAINTEXT://localhost:" + port));

    try (Node node = Node.start(renamed)) {
      node.serving().join();

      assertThat(node.cluster().image().node(1).listeners())
          .containsEntry("PLAINTEXT", new Endpoint("localhost", port));
    }
  }

  @Test
  void aStartThatFindsItsPortTakenReleasesTheDirectory() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.prepare(directory, 1, Map.of())) {
      Listener listener = cluster.settings(1).listeners().get(0);
      try (ServerSocket squatter = new ServerSocket()) {
        squatter.bind(listener.bindAddress());

        assertThatThrownBy(() -> cluster.start(1))
            .isInstanceOf(StartException.class)
            .hasMessageContaining(listener.advertisedAddress());
      }

      cluster.start(1);

      assertThat(cluster.node(1).serving()).isCompleted();
    }
  }

  @Test
  void aNodeThatIsClosedWhileItWaitsForTheFoundersStops() {
    try (EmbeddedCluster cluster = EmbeddedCluster.prepare(directory, 3, Map.of())) {
      Node lonely = cluster.launch(2);

      cluster.stop(2);

      assertThat(lonely.stopped()).isCompleted();
      assertThat(lonely.serving()).isCompletedExceptionally();
    }
  }
}
