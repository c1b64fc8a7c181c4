package io.flotilla.node.launch;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Polls for a change in another process, which has no way to announce it. */
public final class Wait {
  private static final Duration POLL = Duration.ofMillis(20);

  private Wait() {}

  /** Returns false if the time ran out. */
  public static boolean until(BooleanSupplier condition, Duration timeout) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > timeout.toNanos()) {
        return false;
      }
      sleep(POLL);
    }
    return true;
  }

  /**
   * Like {@link #until}, it throws {@link LaunchException} at an interrupt, which it leaves set.
   */
  public static void sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LaunchException("Interrupted while waiting for a node.", e);
    }
  }
}
