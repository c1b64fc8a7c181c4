package io.flotilla.node.cluster;

import io.flotilla.log.Leadership;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a cluster lacks. It is healthy if every node is up, and every replica led and in sync. */
public final class ClusterHealth {
  private static final int PARTITIONS_NAMED = 5;

  /** What can be wrong with a partition, worst first. */
  public enum Trouble {
    NO_LEADER("without a leader"),
    BELOW_MINIMUM("with too few replicas in sync for acks=all"),
    OUT_OF_SYNC("with a replica out of sync");

    private final String words;

    Trouble(String words) {
      this.words = words;
    }

    /** The worst that can be said of a partition. */
    public static Optional<Trouble> of(Partition partition, Leadership leadership, int minInSync) {
      return Stream.of(values())
          .filter(it -> it.afflicts(partition, leadership, minInSync))
          .findFirst();
    }

    /** Whether a partition has this trouble, even if it has a worse one too. */
    public boolean afflicts(Partition partition, Leadership leadership, int minInSync) {
      return switch (this) {
        case NO_LEADER -> !leadership.hasLeader();
        case BELOW_MINIMUM -> leadership.inSync().size() < minInSync;
        case OUT_OF_SYNC -> !leadership.inSync().containsAll(partition.replicaNodes());
      };
    }
  }

  private ClusterHealth() {}

  /**
   * One sentence for each thing that is missing, with causes before their effects.
   *
   * @param addressOf the address by which the reader knows a node, or empty
   */
  public static List<String> problems(Cluster cluster, Function<Registration, String> addressOf) {
    MetadataImage image = cluster.image();
    List<Integer> down = downNodes(cluster);
    List<String> problems = new ArrayList<>();
    if (cluster.isCutOff()) {
      problems.add(
          "There is no majority: node %d reaches %d of the %d nodes."
              .formatted(cluster.nodeId(), cluster.liveNodes().size(), image.nodes().size()));
    }
    for (Registration node : image.nodes()) {
      if (down.contains(node.nodeId())) {
        String address = addressOf.apply(node);
        problems.add(
            "Node "
                + node.nodeId()
                + (address.isEmpty() ? "" : " (" + address + ")")
                + " is down.");
      }
    }
    troubled(cluster, image).forEach((trouble, names) -> problems.add(sentence(trouble, names)));
    return problems;
  }

  /** The ids of the registered nodes that are not live. */
  public static List<Integer> downNodes(Cluster cluster) {
    List<Integer> live = cluster.liveNodes().stream().map(Registration::nodeId).toList();
    return cluster.image().nodes().stream()
        .map(Registration::nodeId)
        .filter(id -> !live.contains(id))
        .toList();
  }

  private static Map<Trouble, List<String>> troubled(Cluster cluster, MetadataImage image) {
    Map<Trouble, List<String>> troubled = new TreeMap<>();
    for (Topic topic : image.topics()) {
      int minInSync = cluster.settings(topic).minInSync();
      for (Partition partition : topic.partitions()) {
        Trouble.of(partition, cluster.leadership(partition), minInSync)
            .map(trouble -> troubled.computeIfAbsent(trouble, none -> new ArrayList<>()))
            .ifPresent(names -> names.add(topic.name() + "-" + partition.index()));
      }
    }
    return troubled;
  }

  private static String sentence(Trouble trouble, List<String> names) {
    int unnamed = Math.max(0, names.size() - PARTITIONS_NAMED);
    return String.format(
        Locale.ROOT,
        "%,d partition%s %s: %s%s.",
        names.size(),
        names.size() == 1 ? "" : "s",
        trouble.words,
        String.join(", ", names.subList(0, names.size() - unnamed)),
        unnamed == 0 ? "" : String.format(Locale.ROOT, " and %,d more", unnamed));
  }
}
