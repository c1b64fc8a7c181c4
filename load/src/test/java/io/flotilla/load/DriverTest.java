package io.flotilla.load;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DriverTest {
  private static final CompletableFuture<String> DONE = completedFuture("done");

  @Test
  void sendsNumberedValuesOfTheSizeAtTheRate() {
    List<byte[]> values = new ArrayList<>();
    Target target = (number, value) -> completedFuture(values.add(value));

    Measurement result = new Driver(new Load(101, 20, 1_000)).run(target, () -> false);

    assertThat(values).hasSize(101).allMatch(value -> value.length == 20);
    assertThat(Values.numberOf(values.get(57))).isEqualTo(57);
    assertThat(result.bytes()).isEqualTo(2_020);
    assertThat(result.elapsed()).isGreaterThanOrEqualTo(Duration.ofMillis(100));
    assertThat(result.recordsPerSecond()).isBetween(1.0, 1_010.0);
  }

  @Test
  void aStallIsChargedToEveryRecordThatWasDueDuringIt() {
    Target stallsOnce = (number, value) -> number == 0 ? completedFuture(after(300).join()) : DONE;

    Measurement result = new Driver(new Load(100, 8, 1_000)).run(stallsOnce, () -> false);

    assertThat(result.latency().p50()).isGreaterThan(Duration.ofMillis(240));
    assertThat(result.latency().max()).isGreaterThan(result.latency().p50());
  }

  @Test
  void waitsForTheRecordsUnderWayWhenToldToStop() {
    List<Long> sent = new ArrayList<>();
    Target slow =
        (number, value) -> {
          sent.add(number);
          return after(50);
        };

    Measurement result =
        new Driver(new Load(100, 0, Load.FLAT_OUT)).run(slow, () -> sent.size() == 3);

    assertThat(result.records()).isEqualTo(3);
  }

  @Test
  void endsAtTheFirstFailureAndKeepsItsCause() {
    IOException cause = new IOException("refused");
    Target failsLater =
        (number, value) -> number < 5 ? DONE : failedFuture(cause).thenRun(() -> {});

    Measurement result = new Driver(new Load(100, 8, Load.FLAT_OUT)).run(failsLater, () -> false);

    assertThat(result.records()).isEqualTo(5);
    assertThat(result.failed()).isEqualTo(1);
    assertThat(result.firstFailure()).contains(cause);
  }

  private static CompletableFuture<Void> after(long millis) {
    return runAsync(() -> {}, delayedExecutor(millis, MILLISECONDS));
  }
}
