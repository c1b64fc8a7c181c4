package io.flotilla.log.replica;

import java.time.Duration;

/**
 * Whether one reachable follower is in sync: it has all of the leader's log, or within the allowed
 * lag it had all that the log held at some moment. Under steady load a healthy follower is never
 * level, so it is given a target, and a new one each time that it gets there.
 */
final class InSyncRule {
  private final long allowedLagNanos;
  private boolean everCaughtUp;
  private long caughtUpNanos;
  private boolean chasing;
  private long targetIndex;
  private long targetSetNanos;

  InSyncRule(Duration allowedLag) {
    this.allowedLagNanos = allowedLag.toNanos();
  }

  /** Call it whenever either index changes, and while the follower lags. */
  boolean isInSync(long syncedIndex, long leaderLastIndex, long nowNanos) {
    if (syncedIndex >= leaderLastIndex) {
      everCaughtUp = true;
      chasing = false;
      return true;
    }
    if (!chasing || syncedIndex >= targetIndex) {
      everCaughtUp |= chasing;
      caughtUpNanos = chasing ? targetSetNanos : nowNanos;
      chasing = true;
      targetIndex = leaderLastIndex;
      targetSetNanos = nowNanos;
    }
    return everCaughtUp && nowNanos - caughtUpNanos <= allowedLagNanos;
  }
}
