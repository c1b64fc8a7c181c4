package io.flotilla.node.placement;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Places new partitions of one topic. Leaders and replicas are dealt evenly within the topic, and
 * what is left over goes to the nodes that have the least in all. Each leader's partitions get
 * different second replicas, so that its death spreads them over the other nodes.
 *
 * @param total what all topics put on the nodes
 * @param topic what this topic's earlier partitions put on them
 * @param maxReplicas the most replicas that one node may hold
 */
public record Placement(Collection<Integer> nodes, Load total, Load topic, int maxReplicas) {
  private static final Comparator<Share> FEWEST_LEADERS =
      comparingInt(Share::topicLeaders)
          .thenComparingInt(Share::totalLeaders)
          .thenComparingInt(Share::totalReplicas);
  private static final Comparator<Share> FEWEST_REPLICAS =
      comparingInt(Share::topicReplicas).thenComparingInt(Share::totalReplicas);

  /** Each partition's nodes, the preferred leader first; or nothing, if they lack the room. */
  public Optional<List<List<Integer>>> place(int partitionCount, int replicationFactor) {
    List<Share> shares =
        nodes.stream().sorted().map(node -> new Share(node, partitionCount)).toList();
    long room = shares.stream().mapToLong(share -> share.room).sum();
    if (room < (long) partitionCount * replicationFactor) {
      return Optional.empty();
    }
    List<Share> leaders = new ArrayList<>();
    for (int i = 0; i < partitionCount; i++) {
      Share leader = firstWithRoom(shares, FEWEST_LEADERS);
      leader.leads++;
      leader.chancesToFollow--;
      leaders.add(leader);
    }
    for (int i = 0; i < partitionCount * (replicationFactor - 1); i++) {
      // Without this tie-break, topics of one partition fall into a cycle of the same replica sets.
      Share leader = leaders.get(i % partitionCount);
      firstWithRoom(shares, FEWEST_REPLICAS.thenComparingInt(leader::successionsBy)).follows++;
    }
    List<List<Integer>> partitions = new ArrayList<>();
    for (Share leader : leaders) {
      partitions.add(withFollowers(leader, shares, replicationFactor - 1));
    }
    return Optional.of(partitions);
  }

  private static Share firstWithRoom(List<Share> shares, Comparator<Share> order) {
    return shares.stream().filter(Share::hasRoom).min(order).orElseThrow();
  }

  /** Uses up some of the followers' places that were dealt. All are used by the last partition. */
  private static List<Integer> withFollowers(Share leader, List<Share> shares, int count) {
    List<Share> others = shares.stream().filter(share -> share.node != leader.node).toList();
    Comparator<Share> rarestSuccessor = comparingInt(leader::successionsBy);
    List<Share> followers =
        others.stream()
            .filter(share -> share.follows > 0)
            .sorted(comparing(Share::canSkipOne).thenComparing(rarestSuccessor))
            .limit(count)
            .sorted(rarestSuccessor)
            .toList();
    others.forEach(share -> share.chancesToFollow--);
    followers.forEach(share -> share.follows--);
    if (count > 0) {
      leader.successors.merge(followers.get(0).node, 1, Integer::sum);
    }
    return Stream.concat(Stream.of(leader), followers.stream()).map(share -> share.node).toList();
  }

  /** What one node gets of the new partitions. */
  private final class Share {
    private final int node;
    private final int room;
    private final Map<Integer, Integer> successors = new HashMap<>();
    private int leads;
    private int follows;

    /** The partitions that still lack followers, and that another node leads. */
    private int chancesToFollow;

    Share(int node, int partitionCount) {
      this.node = node;
      room = Math.max(0, Math.min(partitionCount, maxReplicas - total.replicasOn(node)));
      chancesToFollow = partitionCount;
    }

    boolean hasRoom() {
      return leads + follows < room;
    }

    boolean canSkipOne() {
      return follows < chancesToFollow;
    }

    int topicLeaders() {
      return topic.leadersOn(node) + leads;
    }

    int totalLeaders() {
      return total.leadersOn(node) + leads;
    }

    int topicReplicas() {
      return topic.replicasOn(node) + leads + follows;
    }

    int totalReplicas() {
      return total.replicasOn(node) + leads + follows;
    }

    int successionsBy(Share successor) {
      return total.successions(node, successor.node) + successors.getOrDefault(successor.node, 0);
    }
  }
}
