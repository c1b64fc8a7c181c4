package io.flotilla.node.partition;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.flotilla.log.Slice;
import io.flotilla.node.traffic.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Reads several partitions within one size limit, and waits until they have enough. Waiting takes
 * one timer and no polling: the logs wake the fetch when they commit or lose their leader. Owned by
 * the loop that it is given.
 *
 * <p>The first partition that has records gives a whole batch whatever the limits (KIP-74), so a
 * caller that starts its next fetch at a read that {@link Read#wasPassedOver} starves none.
 */
public final class Fetch {
  /** When a fetch has enough, and when it has to stop. */
  public record Limits(int minBytes, int maxBytes, Duration maxWait) {}

  private final List<Read> reads;
  private final Limits limits;
  private final ScheduledExecutorService loop;
  private final Traffic traffic;
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private final AtomicBoolean wakeQueued = new AtomicBoolean();
  private final Runnable watcher = this::queueWake;

  private @Nullable Future<?> timer;
  private long bytes;
  private boolean mayWait;
  private boolean full;
  private boolean reading;
  private boolean wokenWhileReading;

  private Fetch(List<Read> reads, Limits limits, ScheduledExecutorService loop, Traffic traffic) {
    this.reads = reads;
    this.limits = limits;
    this.loop = loop;
    this.traffic = traffic;
    this.mayWait = limits.maxWait().toMillis() > 0 && !reads.isEmpty();
  }

  /** Starts to read the partitions, in their order. Call it on the loop. */
  public static Fetch start(
      List<Read> reads, Limits limits, ScheduledExecutorService loop, Traffic traffic) {
    Fetch fetch = new Fetch(reads, limits, loop, traffic);
    fetch.readFrom(0);
    return fetch;
  }

  /** Completes on the loop, and never fails: each read has its own outcome. */
  public CompletableFuture<Void> done() {
    return done;
  }

  /** Makes the fetch complete with what there is. */
  public void stopWaiting() {
    mayWait = false;
    wake();
  }

  private void queueWake() {
    if (wakeQueued.compareAndSet(false, true)) {
      loop.execute(
          () -> {
            wakeQueued.set(false);
            wake();
          });
    }
  }

  private void wake() {
    if (reading) {
      wokenWhileReading = true;
    } else if (!done.isDone()) {
      readFrom(0);
    }
  }

  /** Reads go one after another, since each may use only the room that the earlier ones left. */
  private void readFrom(int first) {
    reading = true;
    for (int i = first; i < reads.size(); i++) {
      Read read = reads.get(i);
      if (!read.isStillLed()) {
        fail(read, LedPartition.notLeader());
      } else if (!full && read.failure() == null && read.refresh()) {
        long others = bytes - read.size();
        int room = (int) Math.max(0, Math.min(read.maxBytes(), limits.maxBytes() - others));
        CompletableFuture<Slice> slice = read.log().read(read.offset(), room, others == 0);
        if (!slice.isDone()) {
          int next = i + 1;
          slice.whenCompleteAsync(
              (found, failure) -> {
                take(read, slice, room);
                readFrom(next);
              },
              loop);
          return;
        }
        take(read, slice, room);
      }
    }
    reading = false;
    completeOrWait();
  }

  private void take(Read read, CompletableFuture<Slice> slice, int room) {
    try {
      int before = read.size();
      read.found(slice.join());
      bytes += read.size() - before;
      full = read.wasPassedOver() && room < read.maxBytes();
    } catch (CompletionException e) {
      fail(read, e);
    }
  }

  private void fail(Read read, Throwable cause) {
    bytes -= read.size();
    read.fail(cause);
    mayWait = false;
  }

  private void completeOrWait() {
    if (!mayWait || hasEnough()) {
      if (timer != null) {
        timer.cancel(false);
        reads.forEach(read -> read.log().unwatch(watcher));
      }
      reads.forEach(read -> read.countIn(traffic));
      done.complete(null);
    } else if (timer == null) {
      timer = loop.schedule(this::stopWaiting, limits.maxWait().toMillis(), MILLISECONDS);
      reads.forEach(read -> read.log().watch(watcher));
      // A commit may have come between the reads and the watching.
      readFrom(0);
    } else if (wokenWhileReading) {
      wokenWhileReading = false;
      readFrom(0);
    }
  }

  private boolean hasEnough() {
    long available = 0;
    for (Read read : reads) {
      available += read.availableBytes();
    }
    return full || available >= Math.min(limits.minBytes(), Math.max(1, limits.maxBytes()));
  }
}
