package io.flotilla.client.produce;

import io.flotilla.client.FlotillaException;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Receipt;
import io.flotilla.client.batch.BatchBuilder;
import io.flotilla.client.link.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A batch with the futures of its records. Its fields are guarded by its lane. */
final class PendingBatch {
  final Lane lane;
  final BatchBuilder records;
  final long createdNanos;

  /** Completes, and never fails, once every record's future has. */
  final CompletableFuture<Void> done = new CompletableFuture<>();

  boolean sealed;
  boolean inFlight;

  /** That of its first record; -1 until it is sent in the lane's current epoch. */
  int sequence = -1;

  /** Whether some attempt may have written it. */
  boolean inDoubt;

  @Nullable FlotillaException lastFailure;

  private final Semaphore memory;
  private final List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
  private int chargedBytes;

  PendingBatch(Lane lane, int expectedBytes, Semaphore memory, long nowNanos) {
    this.lane = lane;
    this.records = new BatchBuilder(expectedBytes);
    this.memory = memory;
    this.createdNanos = nowNanos;
  }

  /** Takes over the memory that was acquired for the record. */
  void add(NewRecord record, long timestampMillis, int charge, CompletableFuture<Receipt> receipt) {
    records.add(record, timestampMillis);
    receipts.add(receipt);
    chargedBytes += charge;
  }

  /** Call this or {@link #fail} once it has left its lane, and with no lock: callers' code runs. */
  void succeed(long baseOffset) {
    memory.release(chargedBytes);
    for (int i = 0; i < receipts.size(); i++) {
      receipts.get(i).complete(new Receipt(lane.partition(), baseOffset < 0 ? -1 : baseOffset + i));
    }
    done.complete(null);
  }

  void fail(FlotillaException cause) {
    memory.release(chargedBytes);
    FlotillaException failure = Failures.withOutcome(cause, inDoubt);
    receipts.forEach(receipt -> receipt.completeExceptionally(failure));
    done.complete(null);
  }
}
