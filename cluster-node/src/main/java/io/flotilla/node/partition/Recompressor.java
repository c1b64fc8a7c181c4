package io.flotilla.node.partition;

import io.flotilla.log.ReplicatedLog;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.apache.kafka.common.compress.Compression;

/**
 * Recompresses a node's batches within a bound on memory. A batch may come out far larger than the
 * request that was budgeted for it. Safe to use from any thread.
 */
public final class Recompressor {
  /** Room for a batch of the largest size, with the slack of its buffer. */
  private static final int BUDGET_BYTES = 2 * ReplicatedLog.MAX_BATCH_BYTES;

  private final Semaphore room = new Semaphore(BUDGET_BYTES);

  /**
   * The batch in another codec. What it has grown by counts against the bound until it is answered.
   *
   * @throws PartitionException if it comes out too large, or finds the bound reached
   */
  Batch recompress(Batch batch, Compression target, int maxBytes, CompletableFuture<?> answered) {
    Batch result = BatchWriter.recompress(batch, target, maxBytes);
    int growth = Math.max(0, result.bytes().capacity() - batch.size());
    if (!room.tryAcquire(growth)) {
      throw new PartitionException(
          PartitionException.Reason.NO_ROOM,
          "Too many recompressed batches are waiting to be written: try again.");
    }
    answered.whenComplete((offset, failure) -> room.release(growth));
    return result;
  }
}
