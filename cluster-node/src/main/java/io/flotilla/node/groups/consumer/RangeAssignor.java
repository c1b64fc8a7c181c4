package io.flotilla.node.groups.consumer;

import static java.util.Objects.requireNonNull;

import io.flotilla.node.groups.PartitionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Cuts each topic into runs, one for each of its subscribers in turn. Topics with the same
 * subscribers and partition count are cut alike, which a join on their keys relies on.
 */
final class RangeAssignor implements Assignor {
  @Override
  public List<Set<PartitionId>> assign(List<Subscriber> subscribers) {
    List<Set<PartitionId>> targets = new ArrayList<>();
    Map<UUID, List<Set<PartitionId>>> takers = new HashMap<>();
    Map<UUID, Integer> counts = new HashMap<>();
    for (Subscriber subscriber : subscribers) {
      Set<PartitionId> target = new HashSet<>();
      targets.add(target);
      counts.putAll(subscriber.topics());
      for (UUID topicId : subscriber.topics().keySet()) {
        takers.computeIfAbsent(topicId, id -> new ArrayList<>()).add(target);
      }
    }
    counts.forEach((topicId, count) -> cut(topicId, count, requireNonNull(takers.get(topicId))));
    return targets;
  }

  private static void cut(UUID topicId, int count, List<Set<PartitionId>> takers) {
    int next = 0;
    for (int turn = 0; turn < takers.size(); turn++) {
      int end = next + count / takers.size() + (turn < count % takers.size() ? 1 : 0);
      for (; next < end; next++) {
        takers.get(turn).add(new PartitionId(topicId, next));
      }
    }
  }
}
