package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.node.launch.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code node start}, end to end. */
class NodeStartTest {
  private static final String SERVING = "serves Kafka clients";

  private final int port = FreePorts.row(3);
  private Checkout checkout;

  @BeforeEach
  void checkOut(@TempDir Path directory) throws IOException {
    checkout = new Checkout(directory);
    checkout.start("--version").exitsWith(0);
  }

  @AfterEach
  void cleanUp() {
    checkout.close();
  }

  @Test
  void threeCopiesOfKafkasFileFormAClusterOnceThePeersAreAdded() throws Exception {
    startCopy(0, "").failsSaying("zookeeper.connect", "cluster.peers=0@localhost:" + (port + 300));

    String peers =
        "cluster.peers=0@localhost:%d,1@localhost:%d,2@localhost:%d"
            .formatted(port + 300, port + 301, port + 302);
    List<Run> nodes = new ArrayList<>();
    for (int id : List.of(2, 0, 1)) {
      nodes.add(startCopy(id, peers));
    }
    for (Run node : nodes) {
      assertThat(node.awaitErr(SERVING).err())
          .containsOnlyOnce("num.io.threads")
          .doesNotContain("log.retention");
    }
    Client client = new Client("localhost:" + port);
    assertThat(client.write()).isZero();
    try (Admin admin = client.admin()) {
      await()
          .untilAsserted(
              () ->
                  assertThat(admin.describeCluster().nodes().get())
                      .extracting(Node::id)
                      .containsExactlyInAnyOrder(0, 1, 2));
      ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "greetings");
      assertThat(admin.describeConfigs(List.of(topic)).all().get().get(topic).get("retention.ms"))
          .extracting(ConfigEntry::value, ConfigEntry::source)
          .containsExactly("604800000", ConfigEntry.ConfigSource.STATIC_BROKER_CONFIG);
    }
  }

  @Test
  void aPortInUseStopsTheStart() throws IOException {
    try (ServerSocket kafka = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
        ServerSocket peer = new ServerSocket(port + 301, 1, InetAddress.getLoopbackAddress())) {
      startAlone(1, "a").failsSaying(":" + kafka.getLocalPort(), "in use");
      startInPair(2, "b").failsSaying(":" + peer.getLocalPort(), "in use");
    }
  }

  @Test
  void aDirectoryThatIsLockedOrAnotherNodesOrAFileStopsTheStart() throws IOException {
    Run owner = startAlone(1, "data").awaitErr(SERVING);
    startAlone(2, "data").failsSaying("data", "another running node");
    owner.terminate();

    startAlone(2, "data").failsSaying("data", "node 1");
    startAlone(1, "pom.xml").failsSaying("pom.xml");
  }

  @Test
  void aDirectoryOfAnotherClusterStopsTheStart() throws IOException {
    formPair("red").forEach(Run::kill);
    List<Run> blue = formPair("blue");
    blue.get(1).kill();

    startInPair(2, "red2").failsSaying("cluster");
    assertThat(blue.get(0).process().isAlive()).isTrue();
  }

  @Test
  void aNodeThatStillWaitsForItsPeersStopsCleanly() throws IOException {
    Run waiting = startInPair(1, "data").awaitErr("Node 1 has started");
    waiting.terminate();

    assertThat(waiting.err()).doesNotContain(SERVING, "ERROR");
  }

  private List<Run> formPair(String name) throws IOException {
    Run first = startInPair(1, name + 1);
    Run second = startInPair(2, name + 2);
    return List.of(first.awaitErr(SERVING), second.awaitErr(SERVING));
  }

  private Run startCopy(int id, String extraLine) throws IOException {
    String text =
        Files.readString(Path.of("src/test/resources/server.properties"))
            .replace("broker.id=0", "broker.id=" + id + "\nport=" + (port + id))
            .replace("kafka-logs", "kafka-logs-" + id);
    Files.writeString(checkout.root.resolve(id + ".properties"), text + extraLine);
    return checkout.start("node start --config " + id + ".properties");
  }

  private Run startAlone(int id, String directory) throws IOException {
    return checkout.start(arguments(id, directory));
  }

  private Run startInPair(int id, String directory) throws IOException {
    String peers = "1@127.0.0.1:%d,2@127.0.0.1:%d".formatted(port + 300, port + 301);
    return checkout.start(arguments(id, directory) + " --set cluster.peers=" + peers);
  }

  private String arguments(int id, String directory) {
    return "node start --set node.id=%d --set port=%d --set log.dirs=%s"
        .formatted(id, port + id - 1, directory);
  }
}
