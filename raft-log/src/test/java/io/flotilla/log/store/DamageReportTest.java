package io.flotilla.log.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.LogId;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DamageReportTest {
  private final DamageReport report = new DamageReport();

  @Test
  void aLittleDamageIsNamedInFull() {
    report.add(new LogId(3), "a file is short");

    assertThat(report.lines()).containsExactly("log-3 is damaged: a file is short");
  }

  @Test
  void aThousandDamagedLogsTakeAFewLines() {
    IntStream.range(0, 2000).forEach(i -> report.add(new LogId(i / 2), "segment " + i));

    assertThat(report.lines())
        .hasSize(9)
        .endsWith("There is damage in 1992 more places, in 996 of the logs");
  }
}
