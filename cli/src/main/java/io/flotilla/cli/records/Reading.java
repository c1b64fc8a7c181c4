package io.flotilla.cli.records;

import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.StopSignal;
import io.flotilla.cli.console.Words;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.Place;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * One pass over a topic's records, from one thread. It hands over none beyond its bounds, and moves
 * the consumer back to the first that it did not hand over, so a group commits just what was used.
 */
public final class Reading {
  /** Also how soon a signal is noticed. */
  private static final Duration POLL = Duration.ofMillis(200);

  /** Takes the records of one poll, or throws if it could not take them all. */
  public interface Sink {
    void take(List<StoredRecord> records);
  }

  /**
   * Where to stop.
   *
   * @param ends for each partition, the offset before which to stop; none to follow for ever
   * @param patience how long to wait for records that are known to be there
   */
  public record Bounds(long maxRecords, Map<TopicPartition, Long> ends, Duration patience) {}

  private final Consumer consumer;
  private final Bounds bounds;
  private long count;
  private long lastRecordNanos = System.nanoTime();

  public Reading(Consumer consumer, Bounds bounds) {
    this.consumer = consumer;
    this.bounds = bounds;
  }

  /** Reads the partitions that the bounds name, in no group, from their oldest records. */
  public static void fromBeginning(
      FlotillaClient client, Bounds bounds, Sink sink, StopSignal stop) {
    try (Consumer consumer = client.consumer(ConsumerOptions.alone())) {
      consumer.assign(bounds.ends().keySet());
      new Reading(consumer, bounds).run(sink, stop::isRaised);
    }
  }

  public void run(Sink sink, BooleanSupplier stop) {
    while (count < bounds.maxRecords() && !stop.getAsBoolean() && !isAtEnd()) {
      List<StoredRecord> records = consumer.poll(POLL);
      if (!records.isEmpty()) {
        handOver(records, sink);
        // The wait for a slow sink is not a wait for the cluster.
        lastRecordNanos = System.nanoTime();
      }
    }
  }

  private void handOver(List<StoredRecord> records, Sink sink) {
    List<StoredRecord> wanted = new ArrayList<>(records.size());
    List<StoredRecord> surplus = new ArrayList<>();
    for (StoredRecord record : records) {
      boolean within =
          count + wanted.size() < bounds.maxRecords() && record.offset() < end(record.partition());
      (within ? wanted : surplus).add(record);
    }
    try {
      sink.take(wanted);
    } catch (RuntimeException e) {
      putBack(records);
      throw e;
    }
    count += wanted.size();
    putBack(surplus);
  }

  private void putBack(List<StoredRecord> records) {
    Map<TopicPartition, Long> firsts = new HashMap<>();
    records.forEach(record -> firsts.putIfAbsent(record.partition(), record.offset()));
    consumer.pause(firsts.keySet());
    firsts.forEach((partition, offset) -> consumer.seek(partition, Place.offset(offset)));
  }

  /** A partition that was added after the ends were taken has nothing before its end. */
  private long end(TopicPartition partition) {
    return bounds.ends().isEmpty() ? Long.MAX_VALUE : bounds.ends().getOrDefault(partition, 0L);
  }

  private boolean isAtEnd() {
    Set<TopicPartition> assigned = consumer.assignment();
    if (bounds.ends().isEmpty() || assigned.isEmpty()) {
      lastRecordNanos = System.nanoTime();
      return false;
    }
    List<TopicPartition> behind =
        assigned.stream().filter(it -> consumer.position(it) < end(it)).sorted().toList();
    if (!behind.isEmpty()
        && System.nanoTime() - lastRecordNanos > bounds.patience().plus(POLL).toNanos()) {
      throw new Failure(
          "The rest of %s did not come within %s; see `%s`."
              .formatted(
                  Words.some(behind),
                  Words.duration(bounds.patience()),
                  Words.command("cluster status")));
    }
    return behind.isEmpty();
  }
}
