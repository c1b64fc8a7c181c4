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
 * @param unknownPartitions those whose leader did not answer, and which the figures leave out
 */
record LagFigures(
    long records,
    @Nullable Long ageMillis,
    double share,
    long deletedUnread,
    @Nullable String warning,
    int unknownPartitions) {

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
        total.records(),
        total.age().map(Duration::toMillis).orElse(null),
        total.share(),
        total.deletedUnread(),
        total.warning().orElse(null),
        committed - known.size());
  }
}
