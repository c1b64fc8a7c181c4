package io.flotilla.node.lag;

import static java.util.Comparator.comparingLong;

import io.flotilla.node.lag.LagCall.Probe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The timestamps that were read at groups' offsets. One call may have no time to read them all, but
 * a group that is stuck keeps its offset, so a few calls cover it. Safe to use from any thread.
 */
final class Timestamps {
  static final int MAX_PLACES = 30_000;

  /** Compaction may remove a record, and the next one is then the oldest. */
  private static final Duration TRUSTED_FOR = Duration.ofMinutes(1);

  private record Reading(long millis, long atNanos) {}

  private final LongSupplier nanoClock;

  /** In the order of their last use. */
  private final Map<Probe, Reading> readings = new LinkedHashMap<>(16, 0.75f, true);

  Timestamps(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /** Those that were never read come first, in a new order each time, and then the stalest. */
  synchronized List<Probe> toRead(Collection<Probe> places) {
    long now = nanoClock.getAsLong();
    List<Probe> due = new ArrayList<>(places);
    due.removeIf(place -> nanosSinceRead(place, now) < TRUSTED_FOR.toNanos());
    Collections.shuffle(due);
    due.sort(comparingLong((Probe place) -> nanosSinceRead(place, now)).reversed());
    return due;
  }

  synchronized void remember(Probe place, long millis) {
    readings.put(place, new Reading(millis, nanoClock.getAsLong()));
    if (readings.size() > MAX_PLACES) {
      readings.remove(readings.keySet().iterator().next());
    }
  }

  /** The last reading, however old, or -1. */
  synchronized long at(Probe place) {
    Reading reading = readings.get(place);
    return reading == null ? -1 : reading.millis();
  }

  private long nanosSinceRead(Probe place, long now) {
    Reading reading = readings.get(place);
    return reading == null ? Long.MAX_VALUE : now - reading.atNanos();
  }
}
