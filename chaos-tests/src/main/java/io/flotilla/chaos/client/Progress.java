package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.history.Event;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** How far the clients have got, so that a run can wait for them. Safe to use from any thread. */
public final class Progress {
  private final AtomicLongArray lastSent = new AtomicLongArray(Load.PRODUCERS);

  // The highest value of each producer, for each key in turn.
  private final AtomicLongArray lastAcknowledged;
  private final AtomicLongArray lastRead;
  private final AtomicLongArray starts;
  private final AtomicLongArray readEnds;
  private final LongAdder acknowledged = new LongAdder();

  Progress(int keys) {
    lastAcknowledged = new AtomicLongArray(keys * Load.PRODUCERS);
    lastRead = new AtomicLongArray(keys * Load.PRODUCERS);
    starts = new AtomicLongArray(keys);
    readEnds = new AtomicLongArray(keys);
  }

  /**
   * Returns a test of whether a key has served since this call: each producer has sent it a new
   * value that was acknowledged, and one that was read. At acks=0 only the second means anything.
   */
  public IntPredicate servedFromNow() {
    long[] marks = IntStream.range(0, Load.PRODUCERS).mapToLong(lastSent::get).toArray();
    return key ->
        IntStream.range(0, Load.PRODUCERS)
            .allMatch(
                producer ->
                    lastAcknowledged.get(slot(key, producer)) > marks[producer]
                        && lastRead.get(slot(key, producer)) > marks[producer]);
  }

  /** How many sends have been acknowledged. */
  public long acknowledged() {
    return acknowledged.sum();
  }

  /** An offset at a share of the way from a key's start to the last record that has been read. */
  long offsetAt(int key, double share) {
    long start = starts.get(key);
    return start + (long) (share * Math.max(0, readEnds.get(key) - start));
  }

  void sawStart(int key, long offset) {
    starts.accumulateAndGet(key, offset, Math::max);
  }

  void sent(Event.Send send) {
    lastSent.set(send.process(), send.value());
  }

  void acknowledge(Event.Send send) {
    acknowledged.increment();
    lastAcknowledged.accumulateAndGet(slot(send.key(), send.process()), send.value(), Math::max);
  }

  void read(Event.Run run) {
    for (long value : run.values()) {
      lastRead.accumulateAndGet(slot(run.key(), Generator.producerOf(value)), value, Math::max);
    }
    readEnds.accumulateAndGet(run.key(), run.end(), Math::max);
  }

  private static int slot(int key, int producer) {
    return key * Load.PRODUCERS + producer;
  }
}
