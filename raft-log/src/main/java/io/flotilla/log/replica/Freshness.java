package io.flotilla.log.replica;

import java.util.concurrent.TimeUnit;

/**
 * Which records this process wrote within the last minute. Those are sent as they are; older ones
 * may have come back from the disk, and are verified first. The host's event loop writes, and any
 * thread reads.
 */
final class Freshness {
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(60);

  /** All records from the offset on were written at or after the time. */
  private record Since(long offset, long nanos) {
    boolean covers(long wanted, long nowNanos) {
      return wanted >= offset && nowNanos - nanos < FRESH_NANOS;
    }
  }

  private volatile Since older = new Since(Long.MAX_VALUE, System.nanoTime() - FRESH_NANOS);
  private volatile Since newer = older;

  void written(long fromOffset, long nowNanos) {
    Since last = newer;
    if (nowNanos - last.nanos > FRESH_NANOS / 2) {
      older = last;
      newer = new Since(fromOffset, nowNanos);
    }
  }

  boolean isFresh(long offset, long nowNanos) {
    return newer.covers(offset, nowNanos) || older.covers(offset, nowNanos);
  }
}
