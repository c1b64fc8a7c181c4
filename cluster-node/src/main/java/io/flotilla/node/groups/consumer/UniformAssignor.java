package io.flotilla.node.groups.consumer;

import static java.util.Comparator.comparingInt;

import io.flotilla.node.groups.PartitionId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/**
 * Evens out the number of partitions, and moves few. At the end no member holds a partition that
 * one with at least two fewer could take.
 */
final class UniformAssignor implements Assignor {
  /**
   * One subscriber's target as it takes shape. Its size orders it, so it changes outside the set.
   */
  private static final class Share {
    final int rank;
    final Map<UUID, Integer> topics;
    final NavigableSet<PartitionId> partitions = new TreeSet<>();

    Share(int rank, Map<UUID, Integer> topics) {
      this.rank = rank;
      this.topics = topics;
    }

    int size() {
      return partitions.size();
    }

    boolean mayTake(PartitionId partition) {
      return partition.index() < topics.getOrDefault(partition.topicId(), 0);
    }
  }

  private static final Comparator<Share> SMALLEST_FIRST =
      comparingInt(Share::size).thenComparingInt(share -> share.rank);

  @Override
  public List<Set<PartitionId>> assign(List<Subscriber> subscribers) {
    List<Share> shares = new ArrayList<>();
    Set<PartitionId> kept = new HashSet<>();
    for (Subscriber subscriber : subscribers) {
      Share share = new Share(shares.size(), subscriber.topics());
      subscriber.previous().stream().filter(share::mayTake).forEach(share.partitions::add);
      kept.addAll(share.partitions);
      shares.add(share);
    }
    NavigableSet<Share> bySize = new TreeSet<>(SMALLEST_FIRST);
    bySize.addAll(shares);
    Map<UUID, Integer> counts = new TreeMap<>();
    subscribers.stream().map(Subscriber::topics).distinct().forEach(counts::putAll);
    counts.forEach((topicId, count) -> giveOut(topicId, count, kept, bySize));
    boolean moved = true;
    while (moved) {
      moved = level(bySize);
    }
    return shares.stream().<Set<PartitionId>>map(share -> share.partitions).toList();
  }

  private static void giveOut(
      UUID topicId, int count, Set<PartitionId> kept, NavigableSet<Share> bySize) {
    for (int index = 0; index < count; index++) {
      PartitionId partition = new PartitionId(topicId, index);
      if (!kept.contains(partition)) {
        Share taker = bySize.stream().filter(it -> it.mayTake(partition)).findFirst().orElseThrow();
        bySize.remove(taker);
        taker.partitions.add(partition);
        bySize.add(taker);
      }
    }
  }

  /** The largest share always gives first, so that none gives away what it would get back. */
  private static boolean level(NavigableSet<Share> bySize) {
    List<Share> stuck = new ArrayList<>();
    boolean moved = false;
    for (Share giver = bySize.pollLast(); giver != null; giver = bySize.pollLast()) {
      if (giveOne(giver, bySize)) {
        moved = true;
        bySize.add(giver);
      } else {
        stuck.add(giver);
      }
    }
    bySize.addAll(stuck);
    return moved;
  }

  private static boolean giveOne(Share giver, NavigableSet<Share> bySize) {
    for (Share taker = bySize.isEmpty() ? null : bySize.first();
        taker != null && taker.size() + 1 < giver.size();
        taker = bySize.higher(taker)) {
      PartitionId partition = giver.partitions.last();
      while (partition != null && !taker.mayTake(partition)) {
        partition = giver.partitions.lower(new PartitionId(partition.topicId(), 0));
      }
      if (partition != null) {
        bySize.remove(taker);
        giver.partitions.remove(partition);
        taker.partitions.add(partition);
        bySize.add(taker);
        return true;
      }
    }
    return false;
  }
}
