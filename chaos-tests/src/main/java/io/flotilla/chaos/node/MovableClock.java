package io.flotilla.chaos.node;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A wall clock that can be set wrong. One thread moves it, and any may read it. */
final class MovableClock implements InstantSource {
  private final AtomicLong wrongReadings = new AtomicLong();
  private volatile Duration error = Duration.ZERO;

  void move(Duration distance) {
    error = error.plus(distance);
  }

  void reset() {
    error = Duration.ZERO;
  }

  long wrongReadings() {
    return wrongReadings.get();
  }

  @Override
  public Instant instant() {
    Duration current = error;
    if (!current.isZero()) {
      wrongReadings.incrementAndGet();
    }
    return Instant.now().plus(current);
  }
}
