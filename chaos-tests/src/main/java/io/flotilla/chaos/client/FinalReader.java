package io.flotilla.chaos.client;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads every key from its start to its end, with a new consumer, once all sends have ended. */
public final class FinalReader {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

  private final Load load;
  private final Recorder recorder;
  private final KafkaConsumer<Long, Long> consumer;
  private final Duration patience;
  private final Set<TopicPartition> unfinished;

  private FinalReader(
      Load load, Recorder recorder, KafkaConsumer<Long, Long> consumer, Duration patience) {
    this.load = load;
    this.recorder = recorder;
    this.consumer = consumer;
    this.patience = patience;
    unfinished = new HashSet<>(load.partitionsOf(load.keys()));
  }

  /** Gives up on the keys that are left once no record has come for the given time. */
  public static void read(Load load, Recorder recorder, Duration patience) {
    try (KafkaConsumer<Long, Long> consumer = load.newConsumer(1 << 20)) {
      new FinalReader(load, recorder, consumer, patience).read();
    }
  }

  private void read() {
    try {
      consumer.assign(unfinished);
      unfinished.forEach(partition -> consumer.seek(partition, 0));
      readTo(settledEnds());
    } finally {
      for (int key : load.keys()) {
        recorder.record(new Event.FinalRead(key, !unfinished.contains(load.partition(key))));
      }
    }
  }

  /** Below acks=all the last writes are answered before they commit, and must not count as lost. */
  private Map<TopicPartition, Long> settledEnds() {
    Map<TopicPartition, Long> before = Map.of();
    Map<TopicPartition, Long> ends = consumer.endOffsets(unfinished, patience);
    for (long start = System.nanoTime(); !ends.equals(before) && isWithinPatience(start); ) {
      before = ends;
      Wait.sleep(load.requestTimeout().dividedBy(4));
      ends = consumer.endOffsets(unfinished, patience);
    }
    return ends;
  }

  private void readTo(Map<TopicPartition, Long> ends) {
    for (long last = System.nanoTime(); !unfinished.isEmpty() && isWithinPatience(last); ) {
      for (Event.Run run : Runs.of(consumer.poll(POLL_TIMEOUT))) {
        recorder.record(new Event.FinalRecords(run));
        last = System.nanoTime();
      }
      unfinished.removeIf(
          partition ->
              consumer.position(partition, patience) >= requireNonNull(ends.get(partition)));
    }
  }

  private boolean isWithinPatience(long sinceNanos) {
    return System.nanoTime() - sinceNanos < patience.toNanos();
  }
}
