package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.history.Event;
import java.util.SplittableRandom;

/** The operations of one process, which follow from the run's seed alone. For one thread. */
final class Generator {
  /** A place to read from, as a share of what a key holds. */
  record Jump(int key, double share) {}

  private final SplittableRandom random;
  private final int process;
  private final int keys;
  private long sends;

  Generator(long seed, int process, int keys) {
    this.random = new SplittableRandom(new SplittableRandom(seed).nextLong() + process);
    this.process = process;
    this.keys = keys;
  }

  /** Each producer counts up through values of its own. */
  Event.Send nextSend() {
    return new Event.Send(process, random.nextInt(keys), sends++ * Load.PRODUCERS + process);
  }

  static int producerOf(long value) {
    return Math.floorMod(value, Load.PRODUCERS);
  }

  Jump nextJump() {
    return new Jump(random.nextInt(keys), random.nextDouble());
  }
}
