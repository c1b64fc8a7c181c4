package io.flotilla.node.console.report;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.ClusterHealth;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.settings.Address;
import java.util.List;
import java.util.Map;

/** The cluster's health, and who holds and leads what. This node knows both without asking. */
public final class ClusterReports {
  private static final String HEALTHY =
      "Every node is up, and every partition has a leader and all its replicas in sync.";

  private final Cluster cluster;

  /**
   * The cluster's health.
   *
   * @param summary one sentence: the first of the problems, if there are any
   */
  public record Status(
      String id, int servedBy, boolean healthy, String summary, List<String> problems) {}

  /** Every replica of every partition. */
  public record Placement(List<NodeRow> nodes, List<TopicRow> topics) {}

  record NodeRow(int id, String address, boolean live, long leaders, long replicas, long inSync) {}

  record TopicRow(String name, boolean internal, List<Place> partitions) {}

  public ClusterReports(Cluster cluster) {
    this.cluster = cluster;
  }

  public Status status() {
    List<String> problems = ClusterHealth.problems(cluster, ClusterReports::addressOf);
    return new Status(
        cluster.clusterId(),
        cluster.nodeId(),
        problems.isEmpty(),
        problems.isEmpty() ? HEALTHY : problems.get(0),
        problems);
  }

  public Placement placement() {
    MetadataImage image = cluster.image();
    List<Integer> down = ClusterHealth.downNodes(cluster);
    List<TopicRow> topics = image.topics().stream().map(this::rowOf).toList();
    List<Place> places = topics.stream().flatMap(it -> it.partitions().stream()).toList();
    return new Placement(
        image.nodes().stream()
            .map(node -> rowOf(node, !down.contains(node.nodeId()), places))
            .toList(),
        topics);
  }

  private TopicRow rowOf(Topic topic) {
    return new TopicRow(
        topic.name(),
        topic.isInternal(),
        topic.partitions().stream().map(it -> Place.of(it, cluster.leadership(it))).toList());
  }

  private static NodeRow rowOf(Registration node, boolean live, List<Place> places) {
    Integer id = node.nodeId();
    return new NodeRow(
        id,
        addressOf(node),
        live,
        places.stream().filter(it -> id.equals(it.leader())).count(),
        places.stream().filter(it -> it.replicas().contains(id)).count(),
        places.stream().filter(it -> it.inSync().contains(id)).count());
  }

  /** That of the Kafka listener whose name comes first. */
  private static String addressOf(Registration node) {
    return node.listeners().entrySet().stream()
        .filter(it -> !it.getKey().startsWith(Registration.grpcKey("")))
        .min(Map.Entry.comparingByKey())
        .map(it -> new Address(it.getValue().host(), it.getValue().port()).toString())
        .orElse("");
  }
}
