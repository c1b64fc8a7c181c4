package io.flotilla.bench.work;

import io.flotilla.bench.cluster.Stopwatch;
import io.flotilla.load.Measurement;
import java.time.Duration;
import java.util.List;

/** One thing that a workload has measured. */
public record Figure(Kind kind, double value) {
  /** What a figure is of. */
  public enum Kind {
    RATE("records/s"),
    CPU("broker µs/record"),
    P99("p99, ms"),
    P999("p99.9, ms"),
    LONGEST_WAIT("longest wait, ms"),
    FAILED("failed writes"),
    SECONDS("seconds"),
    CORES("cores at rest"),
    MEMORY("MB/node"),
    THREADS("threads/node");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }

    public boolean isBetterHigher() {
      return this == RATE;
    }

    public Figure of(double value) {
      return new Figure(this, value);
    }

    Figure inMillis(Duration time) {
      return of(time.toNanos() / 1e6);
    }
  }

  /** The rate and the cost of records that were all handled while the stopwatch ran. */
  static List<Figure> throughput(long records, Stopwatch stopwatch) {
    return List.of(
        Kind.RATE.of(records / stopwatch.seconds()),
        Kind.CPU.of(stopwatch.cpuSeconds() * 1e6 / records));
  }

  static List<Figure> tailOf(Measurement measured) {
    return List.of(
        Kind.P99.inMillis(measured.latency().p99()), Kind.P999.inMillis(measured.latency().p999()));
  }
}
