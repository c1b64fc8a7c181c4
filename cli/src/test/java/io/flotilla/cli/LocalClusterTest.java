package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.jr.ob.JSON;
import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code local up} and {@code local down}, end to end. */
class LocalClusterTest {
  private Checkout checkout;
  private LocalCluster cluster;

  @BeforeEach
  void checkOut(@TempDir Path directory) throws IOException {
    checkout = new Checkout(directory);
    cluster = new LocalCluster(checkout.root.resolve(".flotilla"));
  }

  @AfterEach
  void cleanUp() {
    checkout.close();
    cluster.nodes().forEach(NodeProcess::kill);
    cluster.nodes().forEach(NodeProcess::awaitExit);
  }

  @Test
  void upStartsThreeNodesThenOnlyTheDeadOneAndDownKeepsTheData() throws Exception {
    int port = FreePorts.row(3);
    Client client = new Client("127.0.0.1:" + port);
    checkout.environment.put("FLOTILLA_NODE_ID", "9");
    checkout.environment.put("FLOTILLA_NUM_PARTITIONS", "9");
    Run up = checkout.start("local up --detach --set num.partitions=2 --port " + port).exitsWith(0);

    assertThat(up.out()).startsWith("NODE  KAFKA").contains("3     127.0.0.1:" + (port + 2));
    assertThat(up.err()).contains("kcat -b " + client.address(), "local down");
    assertThat(client.write()).isZero();
    try (Admin admin = client.admin()) {
      var topics = admin.describeTopics(List.of("greetings")).allTopicNames().get();
      assertThat(topics.get("greetings").partitions())
          .hasSize(2)
          .allMatch(it -> it.replicas().size() == 3);
    }
    assertThat(cluster.node(1).logFile()).content().doesNotContain("WARNING", "SLF4J", "ERROR");

    NodeProcess second = cluster.node(2);
    long pid = Long.parseLong(Files.readString(second.folder().resolve("pid")).strip());
    ProcessHandle.of(pid).orElseThrow().destroyForcibly();
    await().until(() -> !second.isRunning());
    String json = checkout.start("local up --detach -o json").exitsWith(0).out();
    assertThat(JSON.std.listFrom(json))
        .extracting("status")
        .containsExactly("already up", "started", "already up");
    assertThat(checkout.start("local up --nodes 5").exitsWith(2).err()).contains("has 3 nodes");

    checkout.start("local down").exitsWith(0);
    assertThat(cluster.nodes()).hasSize(3).noneMatch(NodeProcess::isRunning);

    Run foreground = checkout.start("local up").awaitErr("Ctrl-C");
    assertThat(client.write()).isEqualTo(1);
    cluster.node(3).kill();
    foreground.awaitErr("node-3 is down").terminate();
    assertThat(cluster.nodes()).noneMatch(NodeProcess::isRunning);
  }

  @Test
  void aNodeThatCannotStartShowsItsReasonAndNothingIsLeftRunning() throws IOException {
    int port = FreePorts.row(2);
    try (ServerSocket taken = new ServerSocket(port + 1, 1, InetAddress.getLoopbackAddress())) {
      checkout
          .start("local up --detach --nodes 2 --port " + port)
          .failsSaying("node-2 did not start", ":" + taken.getLocalPort(), "in use");
      assertThat(cluster.nodes()).noneMatch(NodeProcess::isRunning);

      checkout.start("local up --detach --port 0").exitsWith(0);
      assertThat(cluster.nodes()).hasSize(2).allMatch(NodeProcess::isServing);
    }
  }

  @Test
  void aJvmThatCannotStartShowsItsReason() throws IOException {
    checkout.environment.put("FLOTILLA_JAVA_OPTS", "-Xmx1k");

    checkout.start("local up --nodes 1 --port 0").failsSaying("node-1 did not start", "heap");
  }

  @Test
  void aStalePidNeverGetsAStrangerKilled() throws IOException {
    cluster.configure(1, FreePorts.row(1), Map.of());
    Process stranger = new ProcessBuilder("cat").start();
    try {
      Files.writeString(cluster.node(1).folder().resolve("pid"), stranger.pid() + "\n");

      assertThat(checkout.start("local down").exitsWith(0).out()).contains("already down");
      assertThat(stranger.isAlive()).isTrue();
    } finally {
      stranger.destroyForcibly();
    }
  }
}
