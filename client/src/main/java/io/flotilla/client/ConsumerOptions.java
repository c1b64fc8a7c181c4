package io.flotilla.client;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Consumer} reads.
 *
 * @param group the group to join and to commit for; null for none
 * @param start where to start in a partition that the group has no offset for; by default the
 *     beginning
 * @param autoCommit whether to commit the records of earlier polls: every few seconds, before
 *     giving up a partition, and on closing. On by default in a group.
 * @param maxPollRecords the most that one poll returns; 500 by default
 * @param maxPollInterval a member that does not poll for this long loses its partitions; 5 minutes
 * @param skipDeleted whether to go on at the oldest record when the next one has been deleted, with
 *     a warning in the log. On by default; without it, polls throw until the consumer seeks.
 */
public record ConsumerOptions(
    @Nullable String group,
    Place start,
    boolean autoCommit,
    int maxPollRecords,
    Duration maxPollInterval,
    boolean skipDeleted) {
  public ConsumerOptions {
    requireNonNull(start, "start");
    if (group == null ? autoCommit : group.isBlank()) {
      throw new IllegalArgumentException("A consumer that commits needs the name of a group.");
    }
    Arguments.atLeast(1, maxPollRecords, "The records of a poll");
    Arguments.millisFrom(1, maxPollInterval, "The poll interval");
  }

  /** For a consumer that is in no group, and so assigns its own partitions and commits nothing. */
  public static ConsumerOptions alone() {
    return defaults(null);
  }

  public static ConsumerOptions inGroup(String group) {
    return defaults(requireNonNull(group, "group"));
  }

  private static ConsumerOptions defaults(@Nullable String group) {
    return new ConsumerOptions(
        group, Place.beginning(), group != null, 500, Duration.ofMinutes(5), true);
  }

  public ConsumerOptions withStart(Place place) {
    return new ConsumerOptions(
        group, place, autoCommit, maxPollRecords, maxPollInterval, skipDeleted);
  }

  public ConsumerOptions withAutoCommit(boolean on) {
    return new ConsumerOptions(group, start, on, maxPollRecords, maxPollInterval, skipDeleted);
  }

  public ConsumerOptions withMaxPollRecords(int count) {
    return new ConsumerOptions(group, start, autoCommit, count, maxPollInterval, skipDeleted);
  }

  public ConsumerOptions withMaxPollInterval(Duration interval) {
    return new ConsumerOptions(group, start, autoCommit, maxPollRecords, interval, skipDeleted);
  }

  public ConsumerOptions withSkipDeleted(boolean on) {
    return new ConsumerOptions(group, start, autoCommit, maxPollRecords, maxPollInterval, on);
  }
}
