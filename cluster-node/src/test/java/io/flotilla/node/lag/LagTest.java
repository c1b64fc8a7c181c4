package io.flotilla.node.lag;

import static io.flotilla.log.LogPolicy.KEEP_ALL;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.LogPolicy;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LagTest {
  private static final long NOW = 100_000;

  @ParameterizedTest
  @CsvSource({
    // committed, start, end, records, deleted unread, warning
    "150, 100, 200, 50, 0,",
    "200, 100, 200, 0, 0,",
    "999, 100, 200, 0, 0,",
    "100, 100, 100, 0, 0,",
    "100, 100, 200, 100, 0,",
    "99, 100, 200, 100, 1, 1 record was deleted before the group read it.",
    "40, 100, 100, 0, 60, 60 records were deleted before the group read them."
  })
  void lagCountsOnlyRecordsThatAreStillThere(
      long committed, long start, long end, long records, long deleted, String warning) {
    Lag lag = Lag.of(committed, new Extent(start, end, NOW - 7_000, 500), KEEP_ALL, NOW);

    assertThat(lag)
        .isEqualTo(
            new Lag(records, Optional.of(Duration.ofSeconds(records == 0 ? 0 : 7)), 0, deleted));
    assertThat(lag.warning()).isEqualTo(Optional.ofNullable(warning));
  }

  @ParameterizedTest
  @CsvSource({
    // retention.ms, retention.bytes, share, warns
    "-1, -1, 0, false",
    "900000, -1, 0.01, false",
    "10000, -1, 0.9, true",
    "1000, -1, 1, true",
    "0, -1, 1, true",
    "-1, 1900, 0.5, false",
    "-1, 1000, 0.95, true",
    "900000, 1000, 0.95, true",
    "10000, 1900, 0.9, true"
  })
  void theWarningFollowsRetentionByTimeAndBySizeBeforeAnythingIsDeleted(
      long retentionMillis, long retentionBytes, double share, boolean warns) {
    LogPolicy policy = new LogPolicy(1024, 1000, retentionMillis, retentionBytes, null);
    Extent nineSecondsOld = new Extent(0, 10, NOW - 9_000, 950);

    Lag lag = Lag.of(0, nineSecondsOld, policy, NOW);

    assertThat(lag.share()).isEqualTo(share);
    assertThat(lag.warning().isPresent()).isEqualTo(warns);
    assertThat(Lag.of(10, nineSecondsOld, policy, NOW).warning()).isEmpty();
  }

  @Test
  void aRecordFromTheFutureHasNoAgeYetAndOneWithoutATimestampHasNoneAtAll() {
    assertThat(Lag.of(0, new Extent(0, 1, NOW + 1, 70), KEEP_ALL, NOW).age())
        .contains(Duration.ZERO);
    assertThat(Lag.of(0, new Extent(0, 1, -1, 70), KEEP_ALL, NOW).age()).isEmpty();
  }
}
