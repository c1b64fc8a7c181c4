package io.flotilla.node.console.report;

import io.flotilla.node.lag.Lag;
import io.flotilla.node.lag.PartitionLag;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Lag}, of one partition or of all that a group reads.
 *
 * @param unknownPartitions those whose leader did not answer, and which the figures leave out. With
 *     no other partition, the figures are null.
 * @param uncommittedPartitions those with records and an owner but no commit, left out too
 * @param overshotPartitions those whose commit is beyond their end, which count as no lag
 */
record LagFigures(
    @Nullable Long records,
    @Nullable Long ageMillis,
    @Nullable Double share,
    @Nullable Long deletedUnread,
    @Nullable String warning,
    int unknownPartitions,
    int uncommittedPartitions,
    int overshotPartitions) {

  /** The records are summed, and the age and the share are the worst. Null without any offset. */
  static @Nullable LagFigures of(List<PartitionLag> rows) {
    int committed =
        (int) rows.stream().filter(it -> it.position().committedOffset().isPresent()).count();
    if (committed == 0) {
      return null;
    }
    List<Lag> known = rows.stream().flatMap(it -> Stream.ofNullable(it.lag())).toList();
    List<Duration> ages = known.stream().flatMap(it -> it.age().stream()).toList();
    Lag total =
        new Lag(
            known.stream().mapToLong(Lag::records).sum(),
            ages.size() < committed ? Optional.empty() : Optional.of(Collections.max(ages)),
            known.stream().mapToDouble(Lag::share).max().orElse(0),
            known.stream().mapToLong(Lag::deletedUnread).sum());
    return new LagFigures(
        known.isEmpty() ? null : total.records(),
        total.age().map(Duration::toMillis).orElse(null),
        known.isEmpty() ? null : total.share(),
        known.isEmpty() ? null : total.deletedUnread(),
        total.warning().orElse(null),
        committed - known.size(),
        (int) rows.stream().filter(LagFigures::isUncommitted).count(),
        (int) rows.stream().filter(LagFigures::isOvershot).count());
  }

  private static boolean isUncommitted(PartitionLag row) {
    return row.position().committedOffset().isEmpty()
        && row.extent() != null
        && row.extent().endOffset() > row.extent().startOffset();
  }

  private static boolean isOvershot(PartitionLag row) {
    return row.extent() != null
        && row.position().committedOffset().orElse(0) > row.extent().endOffset();
  }
}
