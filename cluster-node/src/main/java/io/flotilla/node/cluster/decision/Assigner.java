package io.flotilla.node.cluster.decision;

import static io.flotilla.node.cluster.Cluster.MAX_REPLICAS_PER_NODE;
import static java.util.Objects.requireNonNull;

import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.node.cluster.ClusterException;
import io.flotilla.node.cluster.ClusterException.Reason;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.placement.Load;
import io.flotilla.node.placement.Placement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Gives new partitions their replicas and log ids, or throws a {@link ClusterException}. */
final class Assigner {
  private final SortedMap<Integer, Member> members = new TreeMap<>();

  Assigner(List<Member> members) {
    members.forEach(member -> this.members.put(member.nodeId(), member));
  }

  /**
   * Chooses the replicas. Nodes that are down count as members, but get replicas only if the live
   * ones cannot take them all, so that a topic with few replicas works at once.
   */
  List<Partition> place(
      MetadataImage image, List<Partition> earlier, int count, int factor, Set<Integer> liveNodes) {
    checkCounts(count, factor);
    Load topic = Load.NONE.plus(earlier.stream().map(Partition::replicaNodes).toList());
    List<Integer> live = members.keySet().stream().filter(liveNodes::contains).toList();
    List<List<Integer>> assignments =
        placement(live, image, topic)
            .place(count, factor)
            .or(() -> placement(members.keySet(), image, topic).place(count, factor))
            .orElseThrow(() -> tooMany(count, factor));
    return partitions(image, earlier, assignments);
  }

  /** Checks replicas that were assigned by hand. */
  List<Partition> accept(
      MetadataImage image, List<Partition> earlier, List<List<Integer>> assignments) {
    int factor = earlier.isEmpty() ? assignments.get(0).size() : earlier.get(0).replicas().size();
    for (int i = 0; i < assignments.size(); i++) {
      checkAssignment(earlier.size() + i, assignments.get(i), factor);
    }
    Load load = image.load().plus(assignments);
    if (members.keySet().stream().anyMatch(node -> load.replicasOn(node) > MAX_REPLICAS_PER_NODE)) {
      throw tooMany(assignments.size(), factor);
    }
    return partitions(image, earlier, assignments);
  }

  private void checkCounts(int count, int factor) {
    if (factor < 1) {
      throw new ClusterException(
          Reason.INVALID_REPLICATION_FACTOR,
          "The replication factor must be at least 1, or -1 for the default, not " + factor + ".");
    }
    if (count < 1) {
      throw new ClusterException(
          Reason.INVALID_PARTITIONS,
          "The partition count must be at least 1, or -1 for the default, not " + count + ".");
    }
    if (factor > members.size()) {
      throw new ClusterException(
          Reason.INVALID_REPLICATION_FACTOR,
          "The replication factor %d is more than the %d node(s) of the cluster."
              .formatted(factor, members.size()));
    }
  }

  private void checkAssignment(int index, List<Integer> nodes, int factor) {
    if (nodes.isEmpty()) {
      throw badAssignment(index, "no replica");
    }
    for (int node : nodes) {
      if (!members.containsKey(node)) {
        throw badAssignment(index, "node " + node + ", but the nodes are " + members.keySet());
      }
    }
    if (Set.copyOf(nodes).size() < nodes.size()) {
      throw badAssignment(index, "the same node more than once");
    }
    if (nodes.size() != factor) {
      throw badAssignment(index, nodes.size() + " replica(s), but partition 0 has " + factor);
    }
  }

  private List<Partition> partitions(
      MetadataImage image, List<Partition> earlier, List<List<Integer>> assignments) {
    List<Partition> partitions = new ArrayList<>();
    for (int i = 0; i < assignments.size(); i++) {
      List<Member> replicas =
          assignments.get(i).stream().map(node -> memberOf(image, node)).toList();
      partitions.add(new Partition(earlier.size() + i, new LogId(image.nextLogId() + i), replicas));
    }
    return partitions;
  }

  /** The directory tells a node whether a replica is new, or one that it may have had and lost. */
  private Member memberOf(MetadataImage image, int nodeId) {
    Registration registered = image.node(nodeId);
    return registered == null ? requireNonNull(members.get(nodeId)) : registered.member();
  }

  private static Placement placement(Collection<Integer> nodes, MetadataImage image, Load topic) {
    return new Placement(nodes, image.load(), topic, MAX_REPLICAS_PER_NODE);
  }

  private static ClusterException badAssignment(int index, String what) {
    return new ClusterException(
        Reason.INVALID_ASSIGNMENT, "Partition " + index + " is assigned " + what + ".");
  }

  private static ClusterException tooMany(int count, int factor) {
    return new ClusterException(
        Reason.TOO_MANY_REPLICAS,
        "Adding %d partition(s) of %d replica(s) would take a node past its limit of %d replicas."
            .formatted(count, factor, MAX_REPLICAS_PER_NODE));
  }
}
