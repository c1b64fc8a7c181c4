package io.flotilla.node.lag;

import io.flotilla.log.LogPolicy;
import java.time.Duration;
import java.util.Optional;

/**
 * How far a committed offset is behind its partition. Records are counted by their offsets, so in a
 * compacted topic the counts are upper bounds.
 *
 * @param records those that are unread and still there
 * @param age of the oldest of them: zero if there is none, and empty if its timestamp is not known
 * @param share how much of the topic's retention they have used up, from 0 to 1: by their age or by
 *     their size, whichever is more. Retention deletes none of them below 1.
 * @param deletedUnread how many records were deleted before the group read them
 */
public record Lag(long records, Optional<Duration> age, double share, long deletedUnread) {
  private static final double WORRYING_SHARE = 0.9;

  static Lag of(long committedOffset, Extent extent, LogPolicy policy, long nowMillis) {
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
    double share =
        Math.max(
            age.map(it -> shareOf(it.toMillis(), policy.retentionMillis())).orElse(0.0),
            shareOf(extent.unreadBytes(), policy.retentionBytes()));
    return new Lag(
        records,
        age,
        records == 0 ? 0 : share,
        Math.max(0, extent.startOffset() - committedOffset));
  }

  private static double shareOf(long amount, long limit) {
    if (limit < 0) {
      return 0;
    }
    return amount >= limit ? 1 : (double) amount / limit;
  }

  /** A sentence for the operator, if unread records are gone or soon will be. */
  public Optional<String> warning() {
    if (deletedUnread > 0) {
      return Optional.of(
          deletedUnread == 1
              ? "1 record was deleted before the group read it."
              : deletedUnread + " records were deleted before the group read them.");
    }
    return share >= WORRYING_SHARE
        ? Optional.of("Retention will soon delete records that the group has not read.")
        : Optional.empty();
  }
}
