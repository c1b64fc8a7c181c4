package io.flotilla.client.produce;

import io.flotilla.client.ProducerOptions;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.link.TopicView;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** The lanes of one topic, and the one that takes records without a key. For any thread. */
final class TopicLanes {
  /** Records without a key stay with one partition for this many bytes, so that batches fill. */
  private static final int TURN_BYTES = 64 << 10;

  private final Map<Integer, Lane> lanes = new ConcurrentHashMap<>();
  private final Function<Integer, Lane> newLane;

  /** It starts anywhere, so that short-lived producers do not all pick one partition. */
  private final AtomicLong keylessBytes =
      new AtomicLong((long) TURN_BYTES * ThreadLocalRandom.current().nextInt(1 << 20));

  TopicLanes(String topic, ProducerOptions options, Semaphore memory) {
    newLane = index -> new Lane(new TopicPartition(topic, index), options, memory);
  }

  Lane get(int index) {
    Lane lane = lanes.get(index);
    return lane != null ? lane : lanes.computeIfAbsent(index, newLane);
  }

  Collection<Lane> all() {
    return lanes.values();
  }

  /** The partition whose turn it is, or the next one that has a leader. */
  int anyPartition(TopicView view, int recordBytes) {
    int count = view.leaders().size();
    int turn =
        (int) (keylessBytes.getAndAdd(Math.min(recordBytes, TURN_BYTES)) / TURN_BYTES % count);
    for (int step = 0; step < count; step++) {
      if (view.leader((turn + step) % count) != null) {
        return (turn + step) % count;
      }
    }
    return turn;
  }
}
