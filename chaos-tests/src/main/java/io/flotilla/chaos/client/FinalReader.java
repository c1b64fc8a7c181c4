package io.flotilla.chaos.client;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Reads every key from its start to its end, with a new consumer, once all sends have ended. */
final class FinalReader {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

  private final Routine routine;
  private final Load load;
  private final Recorder recorder;
  private final KafkaConsumer<Long, Long> consumer;
  private final Duration patience;
  private final Set<TopicPartition> unfinished;
  private Map<TopicPartition, Long> ends = Map.of();

  private FinalReader(Routine routine, KafkaConsumer<Long, Long> consumer, Duration patience) {
    this.routine = routine;
    this.consumer = consumer;
    this.patience = patience;
    load = routine.load;
    recorder = routine.recorder;
    unfinished = new HashSet<>(load.partitionsOf(load.keys()));
  }

  /**
   * Gives up on the keys that are left once no record has come for the given time.
   *
   * @return the end offset of each key
   */
  static Map<Integer, Long> read(Routine routine, Duration patience) {
    try (KafkaConsumer<Long, Long> consumer = routine.load.newConsumer(1 << 20)) {
      return new FinalReader(routine, consumer, patience).read();
    }
  }

  private Map<Integer, Long> read() {
    try {
      consumer.assign(unfinished);
      settleEnds();
      seekToStarts(unfinished);
      readToEnds();
      for (TopicPartition partition : unfinished) {
        long position = consumer.position(partition, patience);
        recorder.record(new Event.Stuck(partition.partition(), position, endOf(partition)));
      }
    } finally {
      for (int key : load.keys()) {
        recorder.record(new Event.FinalRead(key, !unfinished.contains(load.partition(key))));
      }
    }
    return load.keys().stream().collect(toMap(key -> key, key -> endOf(load.partition(key))));
  }

  /** Below acks=all the last writes are answered before they commit, and must not count as lost. */
  private void settleEnds() {
    Map<TopicPartition, Long> before = Map.of();
    ends = consumer.endOffsets(unfinished, patience);
    for (long start = System.nanoTime(); !ends.equals(before) && isWithinPatience(start); ) {
      before = ends;
      Wait.sleep(load.requestTimeout().dividedBy(4));
      ends = consumer.endOffsets(unfinished, patience);
    }
  }

  private void seekToStarts(Set<TopicPartition> partitions) {
    Map<TopicPartition, Long> starts =
        routine.deletesRecords() ? consumer.beginningOffsets(partitions, patience) : Map.of();
    for (TopicPartition partition : partitions) {
      long start = starts.getOrDefault(partition, 0L);
      recorder.record(new Event.FinalBounds(partition.partition(), start, endOf(partition)));
      consumer.seek(partition, start);
    }
  }

  private void readToEnds() {
    for (long last = System.nanoTime(); !unfinished.isEmpty() && isWithinPatience(last); ) {
      for (Event.Run run : poll()) {
        recorder.record(new Event.FinalRecords(run));
        last = System.nanoTime();
      }
      unfinished.removeIf(partition -> consumer.position(partition, patience) >= endOf(partition));
    }
  }

  /** A deletion that was decided before the limits were lifted may still overtake the read. */
  private List<Event.Run> poll() {
    try {
      return Runs.of(consumer.poll(POLL_TIMEOUT), routine);
    } catch (OffsetOutOfRangeException gone) {
      if (!routine.deletesRecords()) {
        throw gone;
      }
      seekToStarts(gone.partitions());
      return List.of();
    }
  }

  private long endOf(TopicPartition partition) {
    return requireNonNull(ends.get(partition));
  }

  private boolean isWithinPatience(long sinceNanos) {
    return System.nanoTime() - sinceNanos < patience.toNanos();
  }
}
