package io.flotilla.chaos.checker;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How much a history holds, and so how much its verdict rests on.
 *
 * @param polled the records that polls returned, without the final read
 * @param finalRecords the records of the final read
 * @param replicasCompared the replica logs that had another to be compared with
 * @param medianLatency from a send to its acknowledgement, as is {@code p99Latency}
 * @param recovery from the healing until the last key served, if all of them did
 * @param ofWorkload what only the run's workload counts
 */
public record Totals(
    Duration duration,
    long acknowledged,
    long failed,
    long unknown,
    long polled,
    long finalRecords,
    int replicasCompared,
    Duration medianLatency,
    Duration p99Latency,
    Optional<Duration> recovery,
    List<Count> ofWorkload) {
  /** A total, with its name for a report. */
  public record Count(String name, long number) {}

  /** All sends, whatever their outcome. */
  public long sent() {
    return acknowledged + failed + unknown;
  }
}
