package io.flotilla.log.replica;

import io.flotilla.log.LogException;
import io.flotilla.log.store.Storage;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongToIntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The appends that a leader has yet to answer. They end with its term, so success always means that
 * the entry was committed in the term that wrote it.
 */
final class PendingAcks {
  /** Looking at every deadline is slow, and need not be exact. */
  private static final long DEADLINE_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private record Waiter(
      long index, long offset, int copies, long deadlineNanos, CompletableFuture<Long> result) {}

  private final Storage storage;
  private final Queue<Waiter> byIndex = new ArrayDeque<>();
  private final Queue<Waiter> unwritten = new ArrayDeque<>();
  private long deadlinesCheckedNanos = System.nanoTime();
  private int lastInSyncCount;

  PendingAcks(Storage storage) {
    this.storage = storage;
  }

  boolean isEmpty() {
    return byIndex.isEmpty() && unwritten.isEmpty();
  }

  /** The request's batch is in the log, at or before an index. */
  void add(Request request, long index, long offset) {
    Waiter waiter =
        new Waiter(
            index,
            offset,
            request.options().minInSyncReplicas(),
            request.deadlineNanos(),
            request.result());
    if (request.needsReplicas()) {
      byIndex.add(waiter);
    } else {
      if (unwritten.isEmpty()) {
        storage.afterWrite(this::written);
      }
      unwritten.add(waiter);
    }
  }

  /** Answers with an offset once an index is committed. */
  void addCommit(long index, long offset, long deadlineNanos, CompletableFuture<Long> result) {
    byIndex.add(new Waiter(index, offset, 1, deadlineNanos, result));
  }

  private void written() {
    List<Waiter> answered = List.copyOf(unwritten);
    unwritten.clear();
    answered.forEach(waiter -> waiter.result.complete(waiter.offset));
  }

  /** Answers those that have their copies, and then those that no longer can. */
  void release(long storedIndex, LongToIntFunction syncedCopies, int inSyncCount, long nowNanos) {
    for (Waiter next = byIndex.peek();
        next != null
            && next.index <= storedIndex
            && syncedCopies.applyAsInt(next.index) >= next.copies;
        next = byIndex.peek()) {
      byIndex.remove().result.complete(next.offset);
    }
    if (inSyncCount < lastInSyncCount) {
      fail(
          waiter -> waiter.copies > inSyncCount,
          () ->
              new LogException(
                  LogException.Reason.NOT_ENOUGH_REPLICAS_AFTER_APPEND,
                  "The replicas in sync fell to " + inSyncCount + " during the write."));
    }
    lastInSyncCount = inSyncCount;
    if (nowNanos - deadlinesCheckedNanos > DEADLINE_CHECK_NANOS) {
      deadlinesCheckedNanos = nowNanos;
      fail(
          waiter -> nowNanos - waiter.deadlineNanos > 0,
          () ->
              new LogException(
                  LogException.Reason.TIMED_OUT, "Too few replicas synced the write in time."));
    }
  }

  void failAll(LogException failure) {
    byIndex.addAll(unwritten);
    unwritten.clear();
    fail(waiter -> true, () -> failure);
  }

  private void fail(Predicate<Waiter> which, Supplier<LogException> failure) {
    List<Waiter> failed = byIndex.stream().filter(which).toList();
    byIndex.removeIf(which);
    failed.forEach(waiter -> waiter.result.completeExceptionally(failure.get()));
  }
}
