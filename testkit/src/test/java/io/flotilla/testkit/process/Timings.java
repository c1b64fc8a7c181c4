package io.flotilla.testkit.process;

import java.util.Arrays;
import java.util.Locale;

/** Durations that a measurement has collected. */
record Timings(long[] nanos) {
  Timings {
    Arrays.sort(nanos);
  }

  double millisAt(double quantile) {
    return nanos[(int) (quantile * (nanos.length - 1))] / 1e6;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "median %.1f ms, p99 %.1f ms, max %.1f ms",
        millisAt(0.5),
        millisAt(0.99),
        millisAt(1));
  }
}
