package io.flotilla.log.replica;

import io.flotilla.log.message.Message;
import io.flotilla.log.store.StoredLog;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A leader's attempt to pass a log to a follower. New appends wait meanwhile, and the follower is
 * asked to take over only once it has every entry and all are committed, so nothing is lost.
 */
final class HandOver {
  private final StoredLog log;
  private final Feed target;
  private final long deadlineNanos;
  private @Nullable BooleanSupplier declined;

  HandOver(StoredLog log, Feed target, long deadlineNanos) {
    this.log = log;
    this.target = target;
    this.deadlineNanos = deadlineNanos;
  }

  /**
   * Returns false once the leader should go back to work. A follower that has been asked may take
   * over however late, so from then on only its refusal or its absence ends the wait.
   */
  boolean proceed(boolean allAnswered, long nowNanos) {
    long last = log.lastIndex();
    if (declined == null
        && log.storedIndex() == last
        && target.syncedIndex() == last
        && allAnswered) {
      target.peer().session().send(new Message.TakeOver(log.id(), log.termAt(last), last));
      declined = target.askToConfirm();
    }
    return target.isFollowing()
        && (declined == null ? nowNanos - deadlineNanos < 0 : !declined.getAsBoolean());
  }
}
