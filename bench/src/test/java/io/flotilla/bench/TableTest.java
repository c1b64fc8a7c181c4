package io.flotilla.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.bench.work.Figure.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
  private final Results results = new Results();

  @Test
  void aRatioIsAboveOneWhenTheFirstSideIsBetterWhicheverWayThatIs() {
    add("small", Side.FLOTILLA, Kind.RATE, 305_400, 202_000, 300_000);
    add("small", Side.KAFKA, Kind.RATE, 100_000, 140_000);
    add("paced", Side.FLOTILLA, Kind.P99, 7.504);
    add("paced", Side.KAFKA, Kind.P99, 3.752);

    assertThat(Table.of(results, List.of(Side.FLOTILLA, Side.KAFKA)))
        .isEqualTo(
            """
            | Workload | Figure | flotilla | kafka | Times better |
            | --- | --- | --- | --- | --- |
            | small | records/s | 300,000 (202,000–305,000) | 120,000 (100,000–140,000) | 2.50 |
            | paced | p99, ms | 7.5 | 3.75 | 0.50 |
            """);
  }

  @Test
  void thereIsNoRatioToAZeroOrToASideThatNeverRan() {
    add("rolling", Side.FLOTILLA, Kind.FAILED, 0);
    add("rolling", Side.KAFKA, Kind.FAILED, 3);

    assertThat(Table.of(results, List.of(Side.FLOTILLA, Side.KAFKA, Side.KAFKA_SYNC)))
        .endsWith("| rolling | failed writes | 0 | 3 |  |  |  |\n");
  }

  private void add(String workload, Side side, Kind kind, double... values) {
    for (double value : values) {
      results.add(workload, side, kind.of(value));
    }
  }
}
