package io.flotilla.node.lag;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.lag.LagCall.Probe;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimestampsTest {
  private long nowNanos;
  private final Timestamps timestamps = new Timestamps(() -> nowNanos);

  @Test
  void callsThatEachHaveTimeForATenthCoverEveryPlaceInTen() {
    List<Probe> places = IntStream.range(0, 100).mapToObj(TimestampsTest::place).toList();

    for (int call = 0; call < 10; call++) {
      timestamps.toRead(places).stream()
          .limit(10)
          .forEach(it -> timestamps.remember(it, 1_000 + it.offset()));
      nowNanos += Duration.ofSeconds(30).toNanos();
    }

    assertThat(places).allMatch(it -> timestamps.at(it) == 1_000 + it.offset());
  }

  @Test
  void aReadingIsRepeatedAfterAMinuteAndServesUntilThen() {
    timestamps.remember(place(1), 7);
    assertThat(timestamps.toRead(List.of(place(1), place(2)))).containsExactly(place(2));

    nowNanos += Duration.ofMinutes(1).toNanos();
    assertThat(timestamps.toRead(List.of(place(1), place(2)))).containsExactly(place(2), place(1));
    assertThat(timestamps.at(place(1))).isEqualTo(7);
  }

  @Test
  void atTheBoundThePlaceThatNobodyAsksForIsForgotten() {
    IntStream.range(0, Timestamps.MAX_PLACES).forEach(i -> timestamps.remember(place(i), 7));
    timestamps.at(place(0));

    timestamps.remember(place(Timestamps.MAX_PLACES), 7);

    assertThat(timestamps.at(place(0))).isEqualTo(7);
    assertThat(timestamps.at(place(1))).isEqualTo(-1);
  }

  private static Probe place(int offset) {
    return new Probe(new PartitionId(new UUID(0, 1), 0), offset);
  }
}
