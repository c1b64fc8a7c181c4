package io.flotilla.node.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.log.LogException;
import io.flotilla.log.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Finds offsets among a partition's committed records. Safe to use from any thread. */
public final class OffsetLookup {
  private final Executor workers;

  /** The workers read and decompress the batch that a lookup by time ends in. */
  public OffsetLookup(Executor workers) {
    this.workers = workers;
  }

  public CompletableFuture<FoundOffset> earliest(LedPartition partition) {
    long offset = partition.log().startOffset();
    return completedFuture(new FoundOffset(offset, -1, partition.log().epochAt(offset)));
  }

  /** The end of the log, which is never below a write that was acknowledged to all. */
  public CompletableFuture<FoundOffset> latest(LedPartition partition) {
    return partition
        .log()
        .latestOffset()
        .thenApply(offset -> new FoundOffset(offset, -1, partition.epoch()));
  }

  /** The first of the records that have the highest timestamp (KIP-734). */
  public CompletableFuture<FoundOffset> atMaxTimestamp(LedPartition partition) {
    long timestampMillis = partition.log().maxTimestamp();
    return timestampMillis < 0
        ? completedFuture(FoundOffset.NONE)
        : atTimestamp(partition, timestampMillis);
  }

  /** The first record whose timestamp is at least the given one. */
  public CompletableFuture<FoundOffset> atTimestamp(LedPartition partition, long timestampMillis) {
    return partition
        .log()
        .readAtTimestamp(timestampMillis, 0)
        .thenApplyAsync(slice -> search(slice, timestampMillis), workers);
  }

  private static FoundOffset search(Slice slice, long timestampMillis) {
    try (slice) {
      if (slice.size() == 0) {
        return FoundOffset.NONE;
      }
      ByteBuffer bytes = ByteBuffer.allocate(slice.size());
      slice.copyTo(bytes);
      return search(new Batch(bytes.flip()), timestampMillis);
    } catch (IOException e) {
      throw new LogException(LogException.Reason.UNREADABLE, "The log cannot be read: " + e);
    }
  }

  private static FoundOffset search(Batch batch, long timestampMillis) {
    try (RecordScanner records = new RecordScanner(batch)) {
      for (int i = 0; i < batch.recordCount(); i++) {
        records.next();
        if (records.timestamp() >= timestampMillis) {
          long offset = batch.baseOffset() + records.offsetDelta();
          return new FoundOffset(offset, records.timestamp(), batch.leaderEpoch());
        }
      }
    }
    throw new IllegalStateException(
        "no record has the highest timestamp of the batch at offset " + batch.baseOffset());
  }
}
