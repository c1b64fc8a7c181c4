package io.flotilla.node.placement;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What some partitions put on each node. A partition is given as its node ids, with the preferred
 * leader first. Immutable, and its size depends on the number of nodes only.
 */
public final class Load {
  public static final Load NONE = new Load(Map.of(), Map.of(), Map.of());

  private record Succession(int leader, int successor) {}

  private final Map<Integer, Integer> replicas;
  private final Map<Integer, Integer> leaders;
  private final Map<Succession, Integer> successions;

  private Load(
      Map<Integer, Integer> replicas,
      Map<Integer, Integer> leaders,
      Map<Succession, Integer> successions) {
    this.replicas = replicas;
    this.leaders = leaders;
    this.successions = successions;
  }

  public Load plus(List<List<Integer>> partitions) {
    return changedBy(partitions, 1);
  }

  public Load minus(List<List<Integer>> partitions) {
    return changedBy(partitions, -1);
  }

  public int replicasOn(int node) {
    return replicas.getOrDefault(node, 0);
  }

  /** How many partitions prefer this node as their leader. */
  public int leadersOn(int node) {
    return leaders.getOrDefault(node, 0);
  }

  /** How many of a leader's partitions pass to this successor when the leader dies. */
  public int successions(int leader, int successor) {
    return successions.getOrDefault(new Succession(leader, successor), 0);
  }

  private Load changedBy(List<List<Integer>> partitions, int step) {
    Load load =
        new Load(new HashMap<>(replicas), new HashMap<>(leaders), new HashMap<>(successions));
    for (List<Integer> nodes : partitions) {
      nodes.forEach(node -> load.replicas.merge(node, step, Integer::sum));
      load.leaders.merge(nodes.get(0), step, Integer::sum);
      if (nodes.size() > 1) {
        load.successions.merge(new Succession(nodes.get(0), nodes.get(1)), step, Integer::sum);
      }
    }
    return load;
  }
}
