package io.flotilla.log.replica;

import io.flotilla.log.journal.Health;
import io.flotilla.log.store.Storage;
import io.flotilla.log.store.StoredLog;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * When a replica without a leader campaigns. Members take turns in their listed order, so that an
 * election has one candidate and the preferred leader is the first.
 */
final class Candidacy {
  /** Long enough for the member before to win its election. */
  private static final Duration PER_RANK = Duration.ofMillis(250);

  /** The members of a new log create their replicas at different times. */
  private static final Duration PER_RANK_WHEN_NEW = Duration.ofSeconds(3);

  private static final long FIRST_RETRY_MILLIS = 15;
  private static final int MAX_DOUBLINGS = 6;

  /** Time for a leader that is known to be on its way, or likely to be, to make contact. */
  static final Duration GRACE = Duration.ofMillis(300);

  private final Context context;
  private final Storage storage;
  private final StoredLog log;

  Candidacy(Context context, Storage storage, StoredLog log) {
    this.storage = storage;
    this.context = context;
    this.log = log;
  }

  /**
   * Waits for a while, and then for each reachable member that comes first but the one passed over.
   * A replica that could not serve all reads yet lets others go first.
   */
  Role.Seeking inTurn(Duration wait, @Nullable Integer passedOver) {
    long rank =
        log.members().stream()
            .takeWhile(member -> member != context.self())
            .filter(member -> !member.equals(passedOver) && context.peers().of(member) != null)
            .count();
    Duration delay =
        wait.plus(
            (log.term() == 0 ? PER_RANK_WHEN_NEW : PER_RANK)
                .multipliedBy(log.owesCompaction() ? rank + 1 + log.members().size() / 2 : rank));
    return new Role.Seeking(System.nanoTime() + delay.toNanos(), 0);
  }

  /** Backs off, at random so that two rivals part. */
  static Role.Seeking afterLosing(int lostElections) {
    long millis = FIRST_RETRY_MILLIS << Math.min(lostElections - 1, MAX_DOUBLINGS);
    long delayNanos =
        TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(millis, 2 * millis));
    return new Role.Seeking(System.nanoTime() + delayNanos, lostElections);
  }

  boolean reachesMajority() {
    int reached = 1;
    for (int member : log.members()) {
      reached += context.peers().of(member) == null ? 0 : 1;
    }
    return reached > log.members().size() / 2;
  }

  boolean isFitToLead() {
    return !context.elections().isRetired() && !isStalled() && isSound();
  }

  boolean isSound() {
    return log.health().equals(Health.SOUND);
  }

  /** A replica whose journal is stuck can commit nothing, so it leaves the leading to others. */
  boolean isStalled() {
    return storage.isStalled(context.config().electionTimeout().multipliedBy(2));
  }
}
