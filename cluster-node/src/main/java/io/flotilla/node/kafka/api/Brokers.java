package io.flotilla.node.kafka.api;

import io.flotilla.log.Leadership;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.metadata.Endpoint;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.Topic;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The nodes, at the addresses that a client of one listener can reach. */
final class Brokers {
  /** A node's address for this listener. */
  record Broker(int id, String host, int port) {}

  /** Where a client that asked the wrong node should go. */
  record LeaderHint(Broker leader, int epoch) {}

  private final Cluster cluster;
  private final String listenerName;

  Brokers(Cluster cluster, String listenerName) {
    this.cluster = cluster;
    this.listenerName = listenerName;
  }

  /** The ids of this node and those that it reaches. */
  Set<Integer> liveIds() {
    return cluster.liveNodes().stream().map(Registration::nodeId).collect(Collectors.toSet());
  }

  /** The live nodes; or all of them if this one is cut off, since a client may reach the rest. */
  List<Broker> toAdvertise() {
    return cluster.isCutOff() ? registered() : addressed(cluster.liveNodes());
  }

  List<Broker> registered() {
    return addressed(cluster.image().nodes());
  }

  boolean hasListener(int nodeId) {
    return broker(cluster.image().node(nodeId)).isPresent();
  }

  /**
   * The current leader, if the error is one that it cures: this saves a Metadata call (KIP-951).
   */
  Optional<LeaderHint> hint(Errors error, @Nullable Topic topic, int index) {
    Partition partition = topic == null ? null : topic.partition(index);
    if (partition == null
        || (error != Errors.NOT_LEADER_OR_FOLLOWER && error != Errors.FENCED_LEADER_EPOCH)) {
      return Optional.empty();
    }
    Leadership leadership = cluster.leadership(partition);
    return broker(cluster.image().node(leadership.leader()))
        .map(leader -> new LeaderHint(leader, leadership.epoch()));
  }

  private List<Broker> addressed(Collection<Registration> nodes) {
    return nodes.stream().flatMap(node -> broker(node).stream()).toList();
  }

  private Optional<Broker> broker(@Nullable Registration node) {
    Endpoint endpoint = node == null ? null : node.listeners().get(listenerName);
    return node == null || endpoint == null
        ? Optional.empty()
        : Optional.of(new Broker(node.nodeId(), endpoint.host(), endpoint.port()));
  }
}
