package io.flotilla.log.replica;

import io.flotilla.log.LogException;
import io.flotilla.log.entry.Order;
import io.flotilla.log.store.StoredLog;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Appends a leader's orders: when segments close, what is deleted, and what is compacted. */
final class Keeper {
  /** Compaction waits for a follower that is catching up, but not for ever. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  /** A periodic look at the log. */
  enum Check {
    RETENTION,
    COMPACTION
  }

  private record Deletion(long offset, long deadlineNanos, CompletableFuture<Long> result) {}

  private final Context context;
  private final Replica replica;
  private final StoredLog log;
  private final int epoch;
  private final Followers followers;
  private final PendingAcks acks;
  private final Set<Check> due = EnumSet.noneOf(Check.class);
  private final Queue<Deletion> deletions = new ArrayDeque<>();
  private long lastRollIndex = -1;
  private long lastCompactionIndex = -1;
  private long patientSinceNanos = System.nanoTime();

  Keeper(Context context, Replica replica, int epoch, Followers followers, PendingAcks acks) {
    this.context = context;
    this.replica = replica;
    this.log = replica.log();
    this.epoch = epoch;
    this.followers = followers;
    this.acks = acks;
  }

  /** Closes the open segment, if it should not take an entry of this size. */
  void makeRoomFor(int bytes) {
    if (log.openSegmentBytes() + bytes > replica.handle().policy().segmentBytes()) {
      roll();
    } else {
      rollIfOverdue();
    }
  }

  void check(Check check) {
    due.add(check);
  }

  void deleteBefore(long offset, Duration timeout, CompletableFuture<Long> result) {
    deletions.add(new Deletion(offset, System.nanoTime() + timeout.toNanos(), result));
  }

  /** Appends the orders that are due. */
  void act() {
    for (Deletion next = deletions.poll(); next != null; next = deletions.poll()) {
      startAt(next.offset);
      acks.addCommit(
          log.lastIndex(),
          Math.max(next.offset, log.limits().startOffset()),
          next.deadlineNanos,
          next.result);
    }
    if (due.remove(Check.RETENTION)) {
      startAt(holdings().retainedOffset());
      rollIfOverdue();
    }
    if (due.remove(Check.COMPACTION) && lastCompactionIndex <= log.storedIndex()) {
      for (Order order : holdings().compactionOrders(followedIndex())) {
        lastCompactionIndex = append(order);
      }
      rollIfOverdue();
    }
  }

  private Holdings holdings() {
    return new Holdings(
        replica.handle().policy(),
        log.limits(),
        log.segments().outlines(),
        log.compactedOffset(),
        context.clock().millis());
  }

  private long followedIndex() {
    long slowest = followers.slowestIndex();
    long now = System.nanoTime();
    if (slowest >= log.segments().open().baseIndex() - 1
        || now - patientSinceNanos > PATIENCE.toNanos()) {
      patientSinceNanos = now;
      return Long.MAX_VALUE;
    }
    return slowest;
  }

  /** Only a closed segment can be dropped. */
  private void startAt(long offset) {
    if (offset > log.limits().startOffset()) {
      if (offset == log.segments().endOffset() && lastRollIndex <= log.storedIndex()) {
        roll();
      }
      append(new Order(Order.Type.START, offset));
    }
  }

  private void rollIfOverdue() {
    if (lastRollIndex <= log.storedIndex()
        && Holdings.isOverdue(
            log.segments().open(), replica.handle().policy(), context.clock().millis())) {
      roll();
    }
  }

  /** A closed segment always has records, so its first offset can name its files. */
  private void roll() {
    if (log.openSegmentBytes() > 0) {
      lastRollIndex = append(Order.ROLL);
    }
  }

  private long append(Order order) {
    replica.storage().append(log, order.toEntry(epoch, log.lastIndex() + 1));
    return log.lastIndex();
  }

  void refuseAll(LogException refusal) {
    deletions.forEach(deletion -> deletion.result.completeExceptionally(refusal));
  }
}
