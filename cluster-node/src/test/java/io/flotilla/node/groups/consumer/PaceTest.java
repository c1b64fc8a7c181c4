package io.flotilla.node.groups.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
  @ParameterizedTest
  @CsvSource({
    // since the change, members, whether this one is settled, interval
    "0, 1, true, 20",
    "0, 200, false, 1000",
    "0, 5000, false, 5000",
    "3000, 2, true, 1500",
    "3000, 2, false, 250",
    "60000, 2, true, 5000"
  })
  void heartbeatsHurryAfterAChangeButNeverInALargeGroup(
      long sinceMillis, int members, boolean settled, int intervalMillis) {
    Pace pace = new Pace(5_000);
    pace.noteChange(100);

    assertThat(pace.intervalMillis(settled, members, 100 + sinceMillis)).isEqualTo(intervalMillis);
  }

  @Test
  void aGroupThatWasLoadedIsAtRest() {
    assertThat(new Pace(5_000).intervalMillis(true, 1, 0)).isEqualTo(5_000);
  }
}
