package io.flotilla.cli.connect;

import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Words;
import io.flotilla.client.Admin;
import io.flotilla.client.Place;
import io.flotilla.client.TopicPartition;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What {@code --partition} and the options for a place come to in a topic. */
public final class Partitions {
  private Partitions() {}

  /** Fails, and says which there are, if the topic has no such partition. */
  public static void require(String topic, int count, int partition) {
    if (partition >= count) {
      throw new Failure(
          "%s has no partition %d: it has %s, counted from 0."
              .formatted(topic, partition, Words.count(count, "partition")));
    }
  }

  /**
   * The offset of a place in one partition, or in all if none is named. An offset that a partition
   * does not have becomes the nearest that it has.
   */
  public static SortedMap<TopicPartition, Long> offsets(
      Admin admin, String topic, @Nullable Integer partition, Place place) {
    SortedMap<TopicPartition, Long> offsets;
    if (place instanceof Place.Offset wanted) {
      Map<TopicPartition, Long> starts = admin.offsets(topic, Place.beginning());
      offsets = new TreeMap<>(admin.offsets(topic, Place.end()));
      offsets.replaceAll(
          (id, end) -> Math.min(end, Math.max(starts.getOrDefault(id, 0L), wanted.offset())));
    } else {
      offsets = new TreeMap<>(admin.offsets(topic, place));
    }
    if (partition != null) {
      require(topic, offsets.size(), partition);
      offsets.keySet().retainAll(Set.of(new TopicPartition(topic, partition)));
    }
    return offsets;
  }
}
