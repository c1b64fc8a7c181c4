package io.flotilla.client;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How far a group is behind in one partition.
 *
 * @param endOffset empty while the partition has no leader that answers
 * @param lag empty unless both offsets are known
 */
public record PartitionLag(
    TopicPartition partition,
    OptionalLong committedOffset,
    OptionalLong endOffset,
    Optional<Lag> lag,
    Optional<GroupInfo.Member> owner) {
  /**
   * Records are counted by their offsets, so in a compacted topic the counts are upper bounds.
   *
   * @param records those that are unread and still there
   * @param age of the oldest of them: zero if there is none, and empty if it has no timestamp
   * @param share how much of the topic's retention they have used up, by age or size, from 0 to 1
   * @param deletedUnread how many were deleted before the group read them
   * @param warning a sentence, if unread records are gone or soon will be
   */
  public record Lag(
      long records,
      Optional<Duration> age,
      double share,
      long deletedUnread,
      Optional<String> warning) {}
}
