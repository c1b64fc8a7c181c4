package io.flotilla.load;

import java.time.Duration;
import java.util.Optional;

/**
 * What a {@link Meter} has seen.
 *
 * @param records those that got through
 * @param bytes of those records
 * @param failed the records that did not get through
 */
public record Measurement(
    long records,
    long bytes,
    Duration elapsed,
    Latency latency,
    long failed,
    Optional<Throwable> firstFailure) {

  /** Over the records that were timed, to three digits. All are zero if none was. */
  public record Latency(
      Duration mean, Duration p50, Duration p95, Duration p99, Duration p999, Duration max) {}

  public double seconds() {
    return elapsed.toNanos() / 1e9;
  }

  public double recordsPerSecond() {
    return elapsed.isZero() ? 0 : records / seconds();
  }

  /** A megabyte is a million bytes. */
  public double megabytesPerSecond() {
    return elapsed.isZero() ? 0 : bytes / 1e6 / seconds();
  }
}
