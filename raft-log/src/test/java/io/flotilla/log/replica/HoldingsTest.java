package io.flotilla.log.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.LogPolicy;
import io.flotilla.log.entry.Order;
import io.flotilla.log.segment.EntryEnd;
import io.flotilla.log.segment.Outline;
import io.flotilla.log.store.Limits;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HoldingsTest {
  private static final long NOW = 10_000;
  private static final long NEVER = Long.MAX_VALUE;
  private static final Limits COMPACTED_TO_10 = new Limits(0, 10, 10, 0, 10);

  /** Segment n has the entries and offsets from 10n on, and 100 bytes. The last is open. */
  private static List<Outline> segments(long... latestMillis) {
    return IntStream.range(0, latestMillis.length)
        .mapToObj(
            n ->
                new Outline(
                    10L * n,
                    10L * n,
                    10,
                    new EntryEnd(10L * n + 10, latestMillis[n], 100, 1, 0, 0),
                    1000,
                    9000,
                    Outline.NO_TOMBSTONE))
        .toList();
  }

  private static long retained(long millis, long bytes, long... latestMillis) {
    return new Holdings(
            new LogPolicy(100, NEVER, millis, bytes, null),
            Limits.NONE,
            segments(latestMillis),
            0,
            NOW)
        .retainedOffset();
  }

  private static Holdings compacting(
      LogPolicy.Compaction compaction, Limits limits, long... latestMillis) {
    return new Holdings(
        new LogPolicy(100, NEVER, -1, -1, compaction), limits, segments(latestMillis), 10, NOW);
  }

  private static Order compact(long offset) {
    return new Order(Order.Type.COMPACT, offset);
  }

  @Test
  void segmentsExpireInOrderByTheirLatestTimestampOrElseTheirLastWrite() {
    assertThat(retained(5000, -1, 4999, 5000, 1)).isEqualTo(10);
    assertThat(retained(5000, -1, 1, 2, 3)).isEqualTo(30);
    assertThat(retained(5000, -1, -1, 1)).isZero();
    assertThat(retained(999, -1, -1, 1)).isEqualTo(20);
    assertThat(retained(-1, -1, 1, 2)).isZero();
  }

  @Test
  void retentionBySizeNeverLeavesLessThanTheLimit() {
    assertThat(retained(-1, 201, 1, 2, 3)).isZero();
    assertThat(retained(-1, 200, 1, 2, 3)).isEqualTo(10);
    assertThat(retained(-1, 0, 1, 2, 3)).isEqualTo(30);
  }

  @Test
  void compactionWaitsForTheDirtyRatioUnlessTheLongestLagHasPassed() {
    assertThat(
            compacting(new LogPolicy.Compaction(0.6, 0, NEVER, 0), COMPACTED_TO_10, 1, 1, 1)
                .compactionOrders(NEVER))
        .isEmpty();
    assertThat(
            compacting(new LogPolicy.Compaction(0.6, 0, NEVER, 0), COMPACTED_TO_10, 1, 1, 1, 1)
                .compactionOrders(NEVER))
        .containsExactly(compact(30));
    assertThat(
            compacting(new LogPolicy.Compaction(0.6, 0, 8999, 0), COMPACTED_TO_10, 1, 1, 1)
                .compactionOrders(NEVER))
        .containsExactly(compact(20));
  }

  @Test
  void compactionStopsAtYoungRecordsAndAtThoseThatAFollowerIsFetching() {
    Holdings holdings =
        compacting(
            new LogPolicy.Compaction(0, 5000, NEVER, 0), COMPACTED_TO_10, 1, 1, 5000, 5001, 1, 1);

    assertThat(holdings.compactionOrders(NEVER)).containsExactly(compact(30));
    assertThat(holdings.compactionOrders(28)).containsExactly(compact(20));
  }

  @Test
  void tombstonesAreSettledOnceCompactedAndGoAfterTheirTime() {
    LogPolicy.Compaction compaction = new LogPolicy.Compaction(0, 0, NEVER, 3000);
    Order settle = new Order(Order.Type.SETTLE, NOW);

    assertThat(compacting(compaction, new Limits(0, 20, 0, 0, 0), 1, 1, 1).compactionOrders(NEVER))
        .isEmpty();
    assertThat(compacting(compaction, new Limits(0, 10, 0, 0, 0), 1, 1).compactionOrders(NEVER))
        .containsExactly(settle);
    assertThat(compacting(compaction, new Limits(0, 10, 10, 7001, 0), 1, 1).compactionOrders(NEVER))
        .isEmpty();
    assertThat(compacting(compaction, new Limits(0, 10, 10, 7000, 0), 1, 1).compactionOrders(NEVER))
        .containsExactly(settle);
    assertThat(new Limits(0, 20, 10, 7000, 0).after(settle))
        .isEqualTo(new Limits(0, 20, 20, NOW, 10));
  }
}
