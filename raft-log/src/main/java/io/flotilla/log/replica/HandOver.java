package io.flotilla.log.replica;

import io.flotilla.log.message.Message;
import io.flotilla.log.store.StoredLog;

/**
 * A leader's attempt to pass a log to a follower. New appends wait meanwhile, and the follower is
 * asked to take over only once it has every entry and all are committed, so nothing is lost.
 */
final class HandOver {
  private final StoredLog log;
  private final Feed target;
  private final long deadlineNanos;
  private boolean asked;

  HandOver(StoredLog log, Feed target, long deadlineNanos) {
    this.log = log;
    this.target = target;
    this.deadlineNanos = deadlineNanos;
  }

  /** Returns false once the time is up, and the leader should go back to work. */
  boolean proceed(boolean allAnswered, long nowNanos) {
    long last = log.lastIndex();
    if (!asked && log.storedIndex() == last && target.syncedIndex() == last && allAnswered) {
      asked = true;
      target.peer().session().send(new Message.TakeOver(log.id(), log.termAt(last), last));
    }
    return nowNanos - deadlineNanos < 0;
  }
}
