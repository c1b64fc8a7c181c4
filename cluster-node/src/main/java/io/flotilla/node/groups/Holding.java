package io.flotilla.node.groups;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Map;
import java.util.Set;

/**
 * The partitions that a member of the consumer protocol may be reading. No two members hold the
 * same one.
 *
 * @param previousEpoch the one that the member still has if it missed the reply with this one
 * @param since for each partition, the epoch at which the member got it
 * @param revoking those of them that it has been told to give up
 */
public record Holding(
    int epoch, int previousEpoch, Map<PartitionId, Integer> since, Set<PartitionId> revoking) {
  public static final Holding NONE = new Holding(0, 0, Map.of(), Set.of());

  public Holding {
    since = Map.copyOf(since);
    revoking = Set.copyOf(revoking);
  }

  public Set<PartitionId> partitions() {
    return since.keySet();
  }

  /** The partitions that the member is to go on reading. */
  public Set<PartitionId> assigned() {
    return revoking.isEmpty()
        ? partitions()
        : partitions().stream().filter(it -> !revoking.contains(it)).collect(toUnmodifiableSet());
  }
}
