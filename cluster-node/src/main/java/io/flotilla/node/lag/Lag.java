package io.flotilla.node.lag;

import java.time.Duration;
import java.util.Optional;

/**
 * How far a committed offset is behind its partition. Records are counted by their offsets, so in a
 * compacted topic the counts are upper bounds.
 *
 * @param records those that are unread and still there
 * @param age of the oldest of them: zero if there is none, and empty if its timestamp is not known
 * @param share of all that the partition retains, from 0 to 1
 * @param deletedUnread how many records were deleted before the group read them
 */
public record Lag(long records, Optional<Duration> age, double share, long deletedUnread) {
  private static final double WORRYING_SHARE = 0.9;

  static Lag of(long committedOffset, Extent extent, long nowMillis) {
    long retained = extent.endOffset() - extent.startOffset();
    long records =
        Math.max(0, extent.endOffset() - Math.max(committedOffset, extent.startOffset()));
    Optional<Duration> age;
    if (records == 0) {
      age = Optional.of(Duration.ZERO);
    } else if (extent.oldestUnreadMillis() < 0) {
      age = Optional.empty();
    } else {
      age = Optional.of(Duration.ofMillis(Math.max(0, nowMillis - extent.oldestUnreadMillis())));
    }
    return new Lag(
        records,
        age,
        records == 0 ? 0 : (double) records / retained,
        Math.max(0, extent.startOffset() - committedOffset));
  }

  /** A sentence for the operator, if unread records are gone or are the next to go. */
  public Optional<String> warning() {
    if (deletedUnread > 0) {
      return Optional.of(
          deletedUnread == 1
              ? "1 record was deleted before the group read it."
              : deletedUnread + " records were deleted before the group read them.");
    }
    return share >= WORRYING_SHARE
        ? Optional.of("The group is near the start of the partition, where retention deletes next.")
        : Optional.empty();
  }
}
