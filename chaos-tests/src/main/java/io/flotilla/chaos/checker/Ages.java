package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** When each send began, which is the earliest timestamp that its record can have. */
final class Ages {
  /** Timestamps are whole milliseconds of the wall clock, and a history has a steady clock. */
  private static final long SLACK_MICROS = 20_000;

  private final LongTable sentMicros = new LongTable(1);
  private final Map<Integer, Long> sendsByKey = new HashMap<>();

  void on(long timeMicros, Event event) {
    if (event instanceof Event.Send send) {
      sentMicros.set(send.value(), 0, timeMicros);
      sendsByKey.merge(send.key(), 1L, Long::sum);
    }
  }

  long sentMicros(long value) {
    return sentMicros.get(value, 0);
  }

  /** The sends to a key so far, which no end offset exceeds unless one was written twice. */
  long sendsTo(int key) {
    return sendsByKey.getOrDefault(key, 0L);
  }

  /** Whether some node may have taken a record to be this old, by a given time. */
  boolean mayHaveReached(long ageMillis, long value, long timeMicros, List<Fault> faults) {
    long sent = sentMicros(value);
    return timeMicros - sent + SLACK_MICROS >= TimeUnit.MILLISECONDS.toMicros(ageMillis)
        || faults.stream()
            .filter(fault -> fault.name().equals(Event.FaultStart.CLOCK_JUMP))
            .anyMatch(jump -> jump.startMicros() <= timeMicros && jump.stopMicros() >= sent);
  }
}
