package io.flotilla.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertersTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-05-17T09:30Z",
        "2026-05-17t09:30:00.000z",
        " 2026-05-17 11:30+02:00",
        "1779010200000"
      })
  void aTimeHasSeveralSpellings(String text) {
    assertThat(Converters.time(text)).isEqualTo("2026-05-17T09:30:00Z");
  }

  @Test
  void aTimeWithoutAZoneIsLocal() {
    Instant midnight =
        LocalDateTime.of(2026, 5, 17, 0, 0).atZone(ZoneId.systemDefault()).toInstant();

    assertThat(Converters.time("2026-05-17")).isEqualTo(midnight);
    assertThat(Converters.time("2026-05-17 00:01")).isEqualTo(midnight.plusSeconds(60));
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/02/2026", "1779010200", "20260517", "2026-02-30", "15", "yesterday"})
  void aDoubtfulTimeIsRefused(String text) {
    assertThatThrownBy(() -> Converters.time(text)).hasMessageContaining("is not a time");
  }

  @ParameterizedTest
  @CsvSource({"1500ms, 1.5s", "185s, 3m05s", "61M, 1h01m", "50 h, 2d02h", "0d, 0s"})
  void aDurationIsShownInItsLargestUnits(String given, String shown) {
    assertThat(Words.duration(Converters.duration(given))).isEqualTo(shown);
  }
}
