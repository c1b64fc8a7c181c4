package io.flotilla.node.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.log.ReplicatedLog;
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
    ReplicatedLog log = partition.log();
    long highest = log.maxTimestamp();
    if (highest < 0) {
      return completedFuture(FoundOffset.NONE);
    }
    return first(log, highest, 0)
        .thenCompose(
            found ->
                found.equals(FoundOffset.NONE)
                    ? climb(log, FoundOffset.NONE, 1, highest - 1)
                    : completedFuture(found));
  }

  /** The first record with a timestamp that is still there, at or after an offset. */
  public CompletableFuture<FoundOffset> atOffset(LedPartition partition, long offset) {
    return first(partition.log(), 0, offset);
  }

  /** The first record whose timestamp is at least the given one. */
  public CompletableFuture<FoundOffset> atTimestamp(LedPartition partition, long timestampMillis) {
    return first(partition.log(), timestampMillis, 0);
  }

  /** Where to start reading for a time: at the first such record, or with none at the end. */
  public CompletableFuture<FoundOffset> fromTimestamp(
      LedPartition partition, long timestampMillis) {
    // The end is taken first, so that a record that arrives during the search is not skipped.
    return latest(partition)
        .thenCompose(
            end ->
                atTimestamp(partition, timestampMillis)
                    .thenApply(found -> found.equals(FoundOffset.NONE) ? end : found));
  }

  /**
   * Finds the highest timestamp once the record that the log knows it from is deleted. The steps
   * double until one finds nothing, and then bisect. Each starts at the best record so far, since
   * all before that are lower.
   */
  private CompletableFuture<FoundOffset> climb(
      ReplicatedLog log, FoundOffset best, long stepMillis, long ceilingMillis) {
    long room = ceilingMillis - best.timestampMillis();
    if (room <= 0) {
      return completedFuture(best);
    }
    long step = Math.min(stepMillis, Math.max(1, room / 2));
    long probe = best.timestampMillis() + step;
    return first(log, probe, best.offset())
        .thenCompose(
            higher ->
                higher.equals(FoundOffset.NONE)
                    ? climb(log, best, step, probe - 1)
                    : climb(log, higher, 2 * step, ceilingMillis));
  }

  /** The start may lie inside a batch, which may then have its timestamp from a deleted record. */
  private CompletableFuture<FoundOffset> first(
      ReplicatedLog log, long timestampMillis, long fromOffset) {
    return log.readAtTimestamp(timestampMillis, fromOffset)
        .thenComposeAsync(
            slice -> {
              try (slice) {
                if (slice.size() == 0) {
                  return completedFuture(FoundOffset.NONE);
                }
                long lowest = Math.max(fromOffset, log.startOffset());
                FoundOffset found =
                    search(new Batch(StoredRecords.bytesOf(slice)), timestampMillis, lowest);
                return found.equals(FoundOffset.NONE)
                    ? first(log, timestampMillis, slice.nextOffset())
                    : completedFuture(found);
              }
            },
            workers);
  }

  private static FoundOffset search(Batch batch, long timestampMillis, long fromOffset) {
    try (RecordScanner records = new RecordScanner(batch)) {
      for (int i = 0; i < batch.recordCount(); i++) {
        records.next();
        long offset = batch.baseOffset() + records.offsetDelta();
        if (offset >= fromOffset && records.timestamp() >= timestampMillis) {
          return new FoundOffset(offset, records.timestamp(), batch.leaderEpoch());
        }
      }
    }
    return FoundOffset.NONE;
  }
}
