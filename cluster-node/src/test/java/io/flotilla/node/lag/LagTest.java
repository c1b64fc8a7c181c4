package io.flotilla.node.lag;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LagTest {
  private static final long NOW = 100_000;

  @ParameterizedTest
  @CsvSource({
    // committed, start, end, records, share, deleted unread, warning
    "150, 100, 200, 50, 0.5, 0,",
    "200, 100, 200, 0, 0, 0,",
    "999, 100, 200, 0, 0, 0,",
    "100, 100, 100, 0, 0, 0,",
    "105, 100, 200, 95, 0.95, 0, 'The group is near the start of the partition, where retention deletes next.'",
    "99, 100, 200, 100, 1, 1, 1 record was deleted before the group read it.",
    "40, 100, 100, 0, 0, 60, 60 records were deleted before the group read them."
  })
  void lagCountsOnlyRecordsThatAreStillThere(
      long committed,
      long start,
      long end,
      long records,
      double share,
      long deleted,
      String warning) {
    Lag lag = Lag.of(committed, new Extent(start, end, NOW - 7_000), NOW);

    assertThat(lag)
        .isEqualTo(
            new Lag(
                records, Optional.of(Duration.ofSeconds(records == 0 ? 0 : 7)), share, deleted));
    assertThat(lag.warning()).isEqualTo(Optional.ofNullable(warning));
  }

  @Test
  void aRecordFromTheFutureHasNoAgeYetAndOneWithoutATimestampHasNoneAtAll() {
    assertThat(Lag.of(0, new Extent(0, 1, NOW + 1), NOW).age()).contains(Duration.ZERO);
    assertThat(Lag.of(0, new Extent(0, 1, -1), NOW).age()).isEmpty();
  }
}
