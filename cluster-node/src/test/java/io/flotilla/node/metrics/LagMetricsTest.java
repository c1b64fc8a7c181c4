package io.flotilla.node.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.Position;
import io.flotilla.node.lag.Lag;
import io.flotilla.node.lag.PartitionLag;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LagMetricsTest {
  @Test
  void pastTheBoundTheRowsThatAreFurthestBehindAreKept() {
    List<PartitionLag> rows = new ArrayList<>();
    IntStream.range(0, LagMetrics.MAX_ROWS + 5)
        .forEach(behind -> rows.add(row("group-" + behind, behind)));

    Map<String, List<Double>> page = write(rows);

    assertThat(page.get("flotilla_group_lag_records"))
        .hasSize(LagMetrics.MAX_ROWS)
        .allMatch(it -> it >= 5);
    assertThat(page.get("flotilla_group_lag_omitted_partitions")).containsExactly(5.0);
  }

  @Test
  void longNamesUseUpTheBoundSooner() {
    List<PartitionLag> rows =
        IntStream.range(0, 200).mapToObj(i -> row("x".repeat(30_000) + i, i)).toList();

    assertThat(write(rows).get("flotilla_group_lag_records")).hasSizeBetween(1, 100);
  }

  @Test
  void aCommitWithNoLagOrNoAgeIsCountedAsUnknown() {
    Position committed = row("any", 0).position();
    Position uncommitted = new Position("new", committed.partition(), OptionalLong.empty(), null);
    Lag whole = new Lag(1, Optional.of(Duration.ZERO), 0, 0);

    Map<String, List<Double>> page =
        write(
            List.of(
                row("ageless", 1),
                new PartitionLag("unanswered", committed, null, null),
                new PartitionLag("measured", committed, null, whole),
                new PartitionLag("orders", uncommitted, null, null)));

    assertThat(page.get("flotilla_group_lag_unknown_partitions")).containsExactly(2.0);
  }

  private static PartitionLag row(String group, long behind) {
    Position position =
        new Position(group, new PartitionId(new UUID(0, 1), 0), OptionalLong.of(0), null);
    return new PartitionLag("orders", position, null, new Lag(behind, Optional.empty(), 0.5, 0));
  }

  private static Map<String, List<Double>> write(List<PartitionLag> rows) {
    Sheet sheet = new Sheet();
    LagMetrics.write(sheet, rows);
    Map<String, List<Double>> page = new HashMap<>();
    for (var family : sheet.toSnapshots()) {
      page.put(
          family.getMetadata().getName(),
          ((GaugeSnapshot) family).getDataPoints().stream().map(it -> it.getValue()).toList());
    }
    return page;
  }
}
