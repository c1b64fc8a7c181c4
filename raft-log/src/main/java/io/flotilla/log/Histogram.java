package io.flotilla.log;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Counts values in fixed buckets. For any thread; recording takes no lock and allocates nothing.
 */
public final class Histogram {
  private final long[] bounds;
  private final AtomicLongArray counts;
  private final AtomicLong sum = new AtomicLong();

  private Histogram(long[] bounds) {
    this.bounds = bounds;
    counts = new AtomicLongArray(bounds.length + 1);
  }

  /** For times in nanoseconds: bounds of 1, 2 and 5 in each decade, from 0.1 ms to 50 s. */
  public static Histogram ofNanos() {
    long[] steps = {1, 2, 5};
    long[] bounds = new long[6 * steps.length];
    Arrays.setAll(
        bounds,
        i ->
            steps[i % steps.length] * Math.round(Math.pow(10, 5 + Math.floorDiv(i, steps.length))));
    return new Histogram(bounds);
  }

  /** For sizes: bounds that start at the first one, and grow fourfold. */
  public static Histogram ofSizes(long first, int buckets) {
    long[] bounds = new long[buckets];
    Arrays.setAll(bounds, i -> first << (2 * i));
    return new Histogram(bounds);
  }

  public void record(long value) {
    int found = Arrays.binarySearch(bounds, value);
    counts.incrementAndGet(found >= 0 ? found : -found - 1);
    sum.addAndGet(value);
  }

  /** All that has been recorded so far. */
  public Distribution snapshot() {
    return new Distribution(
        Arrays.stream(bounds).boxed().toList(),
        IntStream.range(0, counts.length()).mapToObj(counts::get).toList(),
        sum.get());
  }
}
