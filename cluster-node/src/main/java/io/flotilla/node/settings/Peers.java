package io.flotilla.node.settings;

import static io.flotilla.node.settings.NodeSettings.CLUSTER_PEERS;
import static io.flotilla.node.settings.NodeSettings.NODE_ID;
import static java.util.stream.Collectors.joining;

import io.flotilla.node.settings.Setting.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Works out the founders of a node's cluster. */
public final class Peers {
  /** By convention, a node's peer port is this far above its Kafka port. */
  public static final int PORT_DISTANCE = 300;

  /** Stands for a port that was left out, until the Kafka port is known. */
  private static final int NO_PORT = 0;

  static final Format<Map<Integer, Address>> FORMAT =
      Format.of(
          Kind.LIST, "a list like 1@host1:9392,2@host2:9392, with each id once", Peers::parse);

  private static final String VOTERS = "controller.quorum.voters";

  /** A file with one of these was written for a cluster, so its node must not run alone. */
  private static final List<String> KAFKA_CLUSTER_KEYS =
      List.of(VOTERS, "controller.quorum.bootstrap.servers", "zookeeper.connect");

  private Peers() {}

  /** The value of {@code cluster.peers} that names these nodes. */
  public static String format(Map<Integer, Address> peers) {
    return new TreeMap<>(peers)
        .entrySet().stream()
            .map(peer -> peer.getKey() + "@" + peer.getValue())
            .collect(joining(","));
  }

  static Map<Integer, Address> resolve(Given given, Listener first) {
    int self = given.get(NODE_ID);
    int usualPort = Math.min(first.bindAddress().getPort() + PORT_DISTANCE, Address.MAX_PORT);
    Optional<Map<Integer, Address>> named = given.get(CLUSTER_PEERS);
    if (named.isEmpty()) {
      refuseKafkaCluster(given, new Address(first.advertisedHost(), usualPort));
      return Map.of(self, new Address(Address.LOOPBACK, usualPort));
    }
    Map<Integer, Address> peers = new TreeMap<>(named.get());
    peers.replaceAll((id, peer) -> peer.port() == NO_PORT ? peer.withPort(usualPort) : peer);
    if (!peers.containsKey(self)) {
      throw new SettingsException(
          "node.id is %d, but cluster.peers names only the nodes %s: use one of those ids."
              .formatted(self, peers.keySet()));
    }
    for (Address peer : peers.values()) {
      if (peer.isWildcard()) {
        throw new SettingsException(
            "cluster.peers has %s, which no node can connect to: use the machine's name."
                .formatted(peer));
      }
      if (Collections.frequency(peers.values(), peer) > 1) {
        throw new SettingsException(
            "cluster.peers gives %s to two nodes: give each its own port.".formatted(peer));
      }
    }
    return peers;
  }

  private static void refuseKafkaCluster(Given given, Address own) {
    for (String key : KAFKA_CLUSTER_KEYS) {
      if (!given.text(key).orElse("").isEmpty()) {
        throw new SettingsException(
            "Flotilla does not use %s, so name every node by adding a line like this to each: %s=%s"
                .formatted(key, CLUSTER_PEERS, suggestion(given, own)));
      }
    }
  }

  /** The voters' ports are free, since no controller listens. Otherwise it guesses three nodes. */
  private static String suggestion(Given given, Address own) {
    int self = given.get(NODE_ID);
    List<String> voters = Text.items(given.text(VOTERS).orElse(""));
    if (voters.stream().anyMatch(voter -> voter.startsWith(self + "@"))) {
      return String.join(",", voters);
    }
    // On one machine the ports usually count up from 9092, which tells each copy its place.
    int place = own.port() - PORT_DISTANCE - NodeSettings.PORT.read(null);
    if (!own.isLoopback() || place < 0 || place > Math.min(self, 2)) {
      place = Math.min(Math.max(self - 1, 0), 2);
    }
    Map<Integer, Address> peers = new TreeMap<>();
    for (int step = -place; step < 3 - place; step++) {
      boolean here = step == 0 || own.isLoopback();
      peers.put(
          self + step,
          here ? own.withPort(own.port() + step) : new Address("HOST" + (self + step), own.port()));
    }
    return format(peers);
  }

  private static Map<Integer, Address> parse(String text) {
    Map<Integer, Address> peers = new TreeMap<>();
    for (String item : Text.items(text)) {
      int at = item.indexOf('@');
      Format.require(at > 0);
      int id = Integer.parseInt(Text.trim(item.substring(0, at)));
      String address = Text.trim(item.substring(at + 1));
      boolean hasPort = address.lastIndexOf(':') > address.lastIndexOf(']');
      Address peer =
          hasPort ? Address.parse(address) : Address.parse(address + ":1").withPort(NO_PORT);
      Format.require(id >= 0 && peers.put(id, peer) == null);
    }
    Format.require(!peers.isEmpty());
    return Collections.unmodifiableMap(peers);
  }
}
