package io.flotilla.log.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class InSyncRuleTest {
  private final InSyncRule rule = new InSyncRule(Duration.ofNanos(100));

  @Test
  void aLevelFollowerStaysInSyncHoweverLongTheLogIsQuiet() {
    assertThat(rule.isInSync(5, 5, 0)).isTrue();
    assertThat(rule.isInSync(5, 6, 10_000)).isTrue();
    assertThat(rule.isInSync(5, 6, 10_100)).isTrue();
    assertThat(rule.isInSync(5, 6, 10_101)).isFalse();
  }

  @Test
  void aFollowerThatIsAlwaysALittleBehindStaysInSync() {
    rule.isInSync(0, 0, 0);
    for (int step = 1; step < 100; step++) {
      assertThat(rule.isInSync(step - 1, step, step * 40)).isTrue();
    }
  }

  @Test
  void aReturningFollowerJoinsOnlyOnceItHasCaughtUpInTime() {
    assertThat(rule.isInSync(0, 1000, 0)).isFalse();
    assertThat(rule.isInSync(1000, 1500, 500)).as("that took too long").isFalse();
    assertThat(rule.isInSync(1499, 1510, 550)).isFalse();
    assertThat(rule.isInSync(1500, 1520, 560)).isTrue();
  }
}
