package io.flotilla.load;

import java.time.Duration;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Counts records from when it is made until the last of them. Safe to use from any thread. */
public final class Meter {
  private static final int SIGNIFICANT_DIGITS = 3;

  private final Histogram latencyNanos = new Histogram(SIGNIFICANT_DIGITS);
  private final long startNanos = System.nanoTime();
  private long lastNanos = startNanos;
  private long records;
  private long bytes;
  private long failed;
  private @Nullable Throwable firstFailure;

  /** Counts records that have no latency, such as those of one poll. */
  public synchronized void count(long moreRecords, long moreBytes) {
    records += moreRecords;
    bytes += moreBytes;
    lastNanos = System.nanoTime();
  }

  synchronized void acknowledged(int recordBytes, long dueNanos) {
    count(1, recordBytes);
    latencyNanos.recordValue(lastNanos - dueNanos);
  }

  synchronized void failed(Throwable cause) {
    failed++;
    if (firstFailure == null) {
      firstFailure = cause;
    }
  }

  public synchronized Measurement read() {
    Measurement.Latency latency =
        new Measurement.Latency(
            Duration.ofNanos(Math.round(latencyNanos.getMean())),
            percentile(50),
            percentile(95),
            percentile(99),
            percentile(99.9),
            percentile(100));
    Duration elapsed = Duration.ofNanos(lastNanos - startNanos);
    return new Measurement(
        records, bytes, elapsed, latency, failed, Optional.ofNullable(firstFailure));
  }

  private Duration percentile(double percent) {
    return Duration.ofNanos(latencyNanos.getValueAtPercentile(percent));
  }
}
