package io.flotilla.log.store;

import java.util.concurrent.TimeUnit;

/**
 * How long a log has been open, over all its runs. Producers expire by it and not by the wall
 * clock, whose jump would otherwise make a log forget a producer that is about to retry.
 */
record Age(long earlierMillis, long openedNanos) {
  static Age from(long earlierMillis) {
    return new Age(earlierMillis, System.nanoTime());
  }

  long millis() {
    return earlierMillis + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - openedNanos);
  }
}
