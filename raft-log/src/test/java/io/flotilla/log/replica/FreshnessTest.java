package io.flotilla.log.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class FreshnessTest {
  private final Freshness freshness = new Freshness();
  private final long start = System.nanoTime();

  private long second(int seconds) {
    return start + TimeUnit.SECONDS.toNanos(seconds);
  }

  @Test
  void onlyWhatWasWrittenWithinAMinuteIsFresh() {
    assertThat(freshness.isFresh(0, second(0))).isFalse();
    freshness.written(100, second(0));
    freshness.written(200, second(40));

    assertThat(freshness.isFresh(99, second(41))).isFalse();
    assertThat(freshness.isFresh(100, second(59))).isTrue();
    assertThat(freshness.isFresh(100, second(61))).isFalse();
    assertThat(freshness.isFresh(200, second(61))).isTrue();
    assertThat(freshness.isFresh(200, second(101))).isFalse();
  }
}
