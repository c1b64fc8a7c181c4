package io.flotilla.node.cluster.core;

import java.time.Duration;

/** A moment on the monotonic clock. */
record Deadline(long nanoTime) {
  static Deadline after(Duration duration) {
    return new Deadline(System.nanoTime() + duration.toNanos());
  }

  Duration remaining() {
    return Duration.ofNanos(Math.max(0, nanoTime - System.nanoTime()));
  }

  Duration remainingUpTo(Duration limit) {
    Duration remaining = remaining();
    return remaining.compareTo(limit) < 0 ? remaining : limit;
  }

  boolean hasPassed() {
    return remaining().isZero();
  }
}
