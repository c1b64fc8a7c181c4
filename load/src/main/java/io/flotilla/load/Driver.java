package io.flotilla.load;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a load, whose clock starts when it is made. Latency counts from when a record was due,
 * not from when it was sent, so a stall is charged to every record that it held up.
 */
public final class Driver {
  private final Load load;
  private final Values values;
  private final Meter meter;

  /** The records under way, and one more until the last has been sent. */
  private final AtomicLong unsettled = new AtomicLong(1);

  private final CompletableFuture<Boolean> settled = new CompletableFuture<>();
  private volatile boolean failing;

  public Driver(Load load) {
    this.load = load;
    values = new Values(load.recordBytes());
    meter = new Meter();
  }

  /** The figures so far. Any thread may ask. */
  public Measurement progress() {
    return meter.read();
  }

  /**
   * Sends until the load is done, a record has failed, or it is told to stop. It returns once every
   * record that was sent is settled.
   */
  public Measurement run(Target target, BooleanSupplier stop) {
    long startNanos = System.nanoTime();
    for (long number = 0; number < load.records() && !failing && !stop.getAsBoolean(); number++) {
      send(target, number, awaitTurn(number, startNanos));
    }
    settleOne();
    settled.join();
    return meter.read();
  }

  /** Returns when the record was due. */
  private long awaitTurn(long number, long startNanos) {
    if (load.perSecond() == Load.FLAT_OUT) {
      return System.nanoTime();
    }
    long dueNanos = startNanos + (long) (number * 1e9 / load.perSecond());
    while (dueNanos - System.nanoTime() > 0) {
      LockSupport.parkNanos(dueNanos - System.nanoTime());
    }
    return dueNanos;
  }

  private void send(Target target, long number, long dueNanos) {
    unsettled.incrementAndGet();
    target
        .send(number, values.of(number))
        .whenComplete((reply, failure) -> settle(dueNanos, failure));
  }

  private void settle(long dueNanos, @Nullable Throwable failure) {
    if (failure == null) {
      meter.acknowledged(load.recordBytes(), dueNanos);
    } else {
      failing = true;
      Throwable cause = failure.getCause();
      meter.failed(failure instanceof CompletionException && cause != null ? cause : failure);
    }
    settleOne();
  }

  private void settleOne() {
    if (unsettled.decrementAndGet() == 0) {
      settled.complete(true);
    }
  }
}
