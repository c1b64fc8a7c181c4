package io.flotilla.client;

import io.flotilla.client.FlotillaException.Reason;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits where a pool starts in each partition, before any of its records runs. The end moves on,
 * so the partition's next owner would otherwise start past all that came in between. Owned by the
 * thread that polls.
 */
final class Anchors {
  private static final Logger LOG = LoggerFactory.getLogger(Anchors.class);
  private static final Set<Reason> REBALANCED =
      Set.of(Reason.MEMBER_FENCED, Reason.STALE_MEMBER_EPOCH);

  private final Consumer consumer;
  private final Supplier<Map<TopicPartition, Long>> knownPositions;
  private final boolean startMoves;
  private final Set<TopicPartition> anchored = new HashSet<>();

  Anchors(Consumer consumer, Supplier<Map<TopicPartition, Long>> knownPositions, Place start) {
    this.knownPositions = knownPositions;
    this.consumer = consumer;
    // A time that no record has reached means the end too.
    startMoves = start.equals(Place.end()) || start instanceof Place.Time;
  }

  /** Returns those records of the last poll that may run. The others will be polled again. */
  List<StoredRecord> admit(List<StoredRecord> records) {
    if (!startMoves) {
      return records;
    }
    Map<TopicPartition, Long> starts = new HashMap<>(knownPositions.get());
    starts.keySet().removeAll(anchored);
    if (starts.isEmpty()) {
      return records;
    }
    records.forEach(
        it -> starts.computeIfPresent(it.partition(), (key, at) -> Math.min(at, it.offset())));
    try {
      consumer.commit(starts);
      anchored.addAll(starts.keySet());
      return records;
    } catch (FlotillaException e) {
      if (!e.isRetriable() && !REBALANCED.contains(e.reason())) {
        throw e;
      }
      LOG.warn(
          "Work on {} waits until its start is committed: {}", starts.keySet(), e.getMessage());
      starts.forEach((partition, offset) -> consumer.seek(partition, Place.offset(offset)));
      return records.stream().filter(it -> anchored.contains(it.partition())).toList();
    }
  }

  void forget(Set<TopicPartition> partitions) {
    anchored.removeAll(partitions);
  }
}
