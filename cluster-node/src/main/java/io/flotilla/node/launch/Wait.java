package io.flotilla.node.launch;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Polls for a change in another process, which has no way to announce it. */
final class Wait {
  private static final long POLL_MILLIS = 20;

  private Wait() {}

  /** Returns false if the time ran out. */
  static boolean until(BooleanSupplier condition, Duration timeout) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > timeout.toNanos()) {
        return false;
      }
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new LaunchException("Interrupted while waiting for a node.", e);
      }
    }
    return true;
  }
}
