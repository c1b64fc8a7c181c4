package io.flotilla.node.metrics;

import static java.util.Objects.requireNonNull;

import io.flotilla.node.lag.Lag;
import io.flotilla.node.lag.PartitionLag;
import io.flotilla.node.metrics.Sheet.Family;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The lag of the groups that this node coordinates. */
final class LagMetrics {
  /**
   * Clients choose how many groups there are, and their names, so the page needs a bound of its
   * own.
   */
  static final int MAX_ROWS = 10_000;

  /** A row counts once more for each time that its group's name has this length. */
  private static final int NAME_CHARS_PER_ROW = 256;

  private static final Comparator<PartitionLag> WORST_FIRST =
      Comparator.comparing(
              (PartitionLag row) -> requireNonNull(row.lag()),
              Comparator.comparing((Lag lag) -> lag.deletedUnread() > 0)
                  .thenComparingDouble(Lag::share)
                  .thenComparingLong(Lag::records))
          .reversed();

  private LagMetrics() {}

  static void write(Sheet sheet, List<PartitionLag> rows) {
    Family<Number> records =
        sheet.gauge(
            "group_lag_records",
            "Records after the group's committed offset that are still there.");
    Family<Number> seconds =
        sheet.gauge(
            "group_lag_seconds", "The age of the oldest of those records, by its timestamp.");
    Family<Number> share =
        sheet.gauge(
            "group_lag_retention_ratio",
            "How much of retention those records have used up, by age or size, from 0 to 1.");
    Family<Number> deleted =
        sheet.gauge(
            "group_deleted_unread_records",
            "Records after the committed offset that are gone. Only where there are any.");
    List<PartitionLag> known = rows.stream().filter(row -> row.lag() != null).toList();
    List<PartitionLag> shown = withinBound(known);
    for (PartitionLag row : shown) {
      Lag lag = requireNonNull(row.lag());
      Labels labels =
          Labels.of(
              "group",
              row.position().groupId(),
              "partition",
              Integer.toString(row.position().partition().index()),
              "topic",
              row.topic());
      records.add(labels, lag.records());
      lag.age().ifPresent(age -> seconds.add(labels, (double) age.toMillis() / 1000));
      share.add(labels, lag.share());
      if (lag.deletedUnread() > 0) {
        deleted.add(labels, lag.deletedUnread());
      }
    }
    sheet.gauge(
        "group_lag_omitted_partitions",
        "Pairs of a group and a partition that are left out, as this node has too many.",
        known.size() - shown.size());
    sheet.gauge(
        "group_lag_unknown_partitions",
        "Pairs of a group and a partition that have a commit, but whose lag or its age is not known.",
        rows.stream().filter(LagMetrics::lacksAFigure).count());
  }

  private static boolean lacksAFigure(PartitionLag row) {
    Lag lag = row.lag();
    return row.position().committedOffset().isPresent() && (lag == null || lag.age().isEmpty());
  }

  private static List<PartitionLag> withinBound(List<PartitionLag> rows) {
    if (rows.stream().mapToLong(LagMetrics::weightOf).sum() <= MAX_ROWS) {
      return rows;
    }
    List<PartitionLag> worst = new ArrayList<>();
    long room = MAX_ROWS;
    for (PartitionLag row : rows.stream().sorted(WORST_FIRST).toList()) {
      if (weightOf(row) <= room) {
        room -= weightOf(row);
        worst.add(row);
      }
    }
    return worst;
  }

  private static int weightOf(PartitionLag row) {
    return 1 + row.position().groupId().length() / NAME_CHARS_PER_ROW;
  }
}
