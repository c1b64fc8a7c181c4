package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.host.PeerProxy;
import io.flotilla.node.Node;
import io.flotilla.node.settings.Settings;
import io.flotilla.testkit.EmbeddedCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients find a node that they can reach, in networks that a plain cluster does not have. */
class ReachabilityTest {
  @TempDir Path directory;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @Test
  void eachListenerAdvertisesItsOwnAddress() {
    EmbeddedCluster layout = EmbeddedCluster.prepare(directory, 2, Map.of());
    start(
            1,
            Map.of(
                "listeners",
                    "HOST://%s,SIBLING://%s".formatted(layout.address(1), layout.address(2)),
                "advertised.listeners", "SIBLING://node-1.invalid:9092",
                "listener.security.protocol.map", "HOST:PLAINTEXT,SIBLING:PLAINTEXT"))
        .serving()
        .join();

    assertThat(addressToldAt(layout.address(1))).isEqualTo(layout.address(1));
    assertThat(addressToldAt(layout.address(2))).isEqualTo("node-1.invalid:9092");
  }

  @Test
  void connectionPastTheLimitIsClosedUntilAnotherLeaves() {
    EmbeddedCluster cluster = EmbeddedCluster.start(directory, 1, Map.of("max.connections", "1"));
    opened.push(cluster);
    try (RawClient first = new RawClient(cluster.address(1))) {
      first.call(new MetadataRequestData(), MetadataResponseData.class);

      try (RawClient second = new RawClient(cluster.address(1))) {
        second.assertClosedByNode();
      }
    }

    eventually()
        .ignoreExceptions()
        .until(() -> addressToldAt(cluster.address(1)), cluster.address(1)::equals);
  }

  @Test
  void nodeThatIsCutOffFromItsPeersSendsItsProducerElsewhere() throws Exception {
    EmbeddedCluster layout = EmbeddedCluster.prepare(directory, 3, Map.of());
    List<PeerProxy> relays = startWithNodeOneBehindRelays(layout);
    Map<String, Object> onlyNodeOne = Map.of("bootstrap.servers", layout.address(1));
    try (Admin admin = Admin.create(onlyNodeOne)) {
      admin.createTopics(List.of(new NewTopic("t", Map.of(0, List.of(1, 2, 3))))).all().get();
    }

    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(onlyNodeOne, new StringSerializer(), new StringSerializer())) {
      assertThat(producer.send(new ProducerRecord<>("t", "before")).get().offset()).isZero();
      for (PeerProxy relay : relays) {
        relay.close();
      }

      assertThat(
              producer.send(new ProducerRecord<>("t", "after")).get(30, TimeUnit.SECONDS).offset())
          .isEqualTo(1);
      assertThat(producer.partitionsFor("t").get(0).leader().id()).isIn(2, 3);
    }
  }

  /** All that passes between node 1 and the others goes through the relays that are returned. */
  private List<PeerProxy> startWithNodeOneBehindRelays(EmbeddedCluster layout) throws IOException {
    List<PeerProxy> relays = new ArrayList<>();
    for (int id : layout.nodeIds()) {
      relays.add(new PeerProxy(new InetSocketAddress("127.0.0.1", peerPort(layout, id))));
      opened.push(relays.get(id - 1));
    }
    List<Node> nodes = new ArrayList<>();
    for (int id : layout.nodeIds()) {
      List<String> peers = new ArrayList<>();
      for (int peer : layout.nodeIds()) {
        boolean relayed = (id == 1) != (peer == 1);
        peers.add(
            peer
                + "@127.0.0.1:"
                + (relayed ? relays.get(peer - 1).address().getPort() : peerPort(layout, peer)));
      }
      nodes.add(
          start(
              id,
              Map.of(
                  "listeners",
                  "PLAINTEXT://" + layout.address(id),
                  "cluster.peers",
                  String.join(",", peers))));
    }
    nodes.forEach(node -> node.serving().join());
    return relays;
  }

  private static int peerPort(EmbeddedCluster layout, int id) {
    return layout.settings(id).hostConfig().bindAddress().getPort();
  }

  private Node start(int id, Map<String, String> settings) {
    Map<String, String> keys = new HashMap<>(settings);
    keys.put("node.id", Integer.toString(id));
    keys.put("log.dirs", directory.resolve("node-" + id).toString());
    keys.put("journal.file.bytes", Integer.toString(1 << 20));
    Node node = Node.start(Settings.of(keys));
    opened.push(node::halt);
    return node;
  }

  private static String addressToldAt(String address) {
    try (RawClient client = new RawClient(address)) {
      MetadataResponseBroker broker =
          client.call(new MetadataRequestData(), MetadataResponseData.class).brokers().find(1);
      return broker.host() + ":" + broker.port();
    }
  }
}
