package io.flotilla.cli.cluster;

import io.flotilla.cli.console.Words;
import io.flotilla.client.ClusterInfo;
import io.flotilla.client.ClusterInfo.NodeInfo;
import io.flotilla.client.TopicInfo;
import io.flotilla.client.TopicInfo.PartitionInfo;
import io.flotilla.client.TopicPartition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What a cluster lacks. It is healthy if every node is up, and every replica led and in sync. */
final class Health {
  /** The worst that can be said of a partition. */
  private enum Trouble {
    NO_LEADER("without a leader"),
    BELOW_MINIMUM("with too few replicas in sync for acks=all"),
    OUT_OF_SYNC("with a replica out of sync");

    private final String words;

    Trouble(String words) {
      this.words = words;
    }
  }

  private Health() {}

  /** One sentence for each thing that is missing, with causes before their effects. */
  static List<String> problems(ClusterInfo cluster, List<TopicInfo> topics) {
    List<String> problems = new ArrayList<>();
    if (cluster.cutOff()) {
      problems.add(
          "There is no majority: node %d reaches %d of the %d nodes."
              .formatted(
                  cluster.answeredBy(),
                  cluster.nodes().stream().filter(NodeInfo::live).count(),
                  cluster.nodes().size()));
    }
    for (NodeInfo node : cluster.nodes()) {
      if (!node.live()) {
        String address = node.address().isEmpty() ? "" : " (" + node.address() + ")";
        problems.add("Node " + node.id() + address + " is down.");
      }
    }
    Map<Trouble, List<TopicPartition>> troubled = new TreeMap<>();
    for (TopicInfo topic : topics) {
      for (PartitionInfo partition : topic.partitions()) {
        trouble(partition, topic.minInSync())
            .ifPresent(
                it -> troubled.computeIfAbsent(it, none -> new ArrayList<>()).add(partition.id()));
      }
    }
    troubled.forEach(
        (trouble, ids) ->
            problems.add(
                "%s %s: %s."
                    .formatted(
                        Words.count(ids.size(), "partition"), trouble.words, Words.some(ids))));
    return problems;
  }

  private static Optional<Trouble> trouble(PartitionInfo partition, int minInSync) {
    if (partition.leader().isEmpty()) {
      return Optional.of(Trouble.NO_LEADER);
    }
    if (partition.inSync().size() < minInSync) {
      return Optional.of(Trouble.BELOW_MINIMUM);
    }
    return partition.inSync().containsAll(partition.replicas())
        ? Optional.empty()
        : Optional.of(Trouble.OUT_OF_SYNC);
  }
}
