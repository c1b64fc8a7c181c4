package io.flotilla.cli.perf;

import io.flotilla.cli.console.Cell;
import io.flotilla.cli.console.Report;
import io.flotilla.cli.console.Words;
import io.flotilla.load.Measurement;

/** A measurement, as both {@code perf} commands show it. */
final class Figures {
  static final String DEFAULT_TOPIC = "perf";

  private Figures() {}

  static String progress(Measurement soFar) {
    return "%s, %s/s, %s MB/s"
        .formatted(
            Words.count(soFar.records(), "record"),
            Words.number(Math.round(soFar.recordsPerSecond())),
            Cell.decimal(soFar.megabytesPerSecond(), 1).text());
  }

  static Report throughput(Measurement result) {
    return new Report()
        .fact("records", result.records())
        .fact("seconds", Cell.decimal(result.seconds(), 2))
        .fact("RECORDS/S", "records_per_second", Math.round(result.recordsPerSecond()))
        .fact("MB/S", "megabytes_per_second", Cell.decimal(result.megabytesPerSecond(), 2));
  }

  static Report withLatency(Measurement result) {
    Measurement.Latency latency = result.latency();
    return throughput(result)
        .fact("MEAN", "mean_ms", Cell.millis(latency.mean()))
        .fact("P50", "p50_ms", Cell.millis(latency.p50()))
        .fact("P95", "p95_ms", Cell.millis(latency.p95()))
        .fact("P99", "p99_ms", Cell.millis(latency.p99()))
        .fact("P99.9", "p999_ms", Cell.millis(latency.p999()))
        .fact("MAX", "max_ms", Cell.millis(latency.max()));
  }
}
