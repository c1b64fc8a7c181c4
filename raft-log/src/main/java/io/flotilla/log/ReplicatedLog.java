package io.flotilla.log;

import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * This node's replica of one log. Safe to use from any thread, and no method blocks.
 *
 * <p>A future fails with a {@link LogException}. It may complete on the host's event loop, so what
 * is chained to it must not block. Reads see committed records only and work on any replica, but a
 * follower's may lag: check {@link #servingEpoch} where that matters.
 */
public interface ReplicatedLog {
  /** The largest batch that a log takes, in bytes. */
  int MAX_BATCH_BYTES = 32 << 20;

  LogId id();

  /** The leader epoch if this replica leads and has committed in it, else -1. */
  int servingEpoch();

  /**
   * Appends one record batch of format 2, whose records the caller has checked. The log sets its
   * base offset and leader epoch. One thread's appends keep their order.
   *
   * <p>While the log has no room the batch waits, so a caller bounds its memory by bounding the
   * bytes of its unanswered appends.
   *
   * @param batch the log takes over one reference to it, and releases it whatever the outcome
   * @return the offset of the first record; for an idempotent producer's retry, the original one
   */
  default CompletableFuture<Long> append(ByteBuf batch, AppendOptions options) {
    return append(batch, options, () -> {});
  }

  /** The same, with a quick task that runs before the answer if the batch turns out a retry. */
  CompletableFuture<Long> append(ByteBuf batch, AppendOptions options, Runnable onRetry);

  /**
   * Sets what the log keeps while this replica leads. It is not stored, so set it at each start,
   * and on every replica: none compacts until it knows the size of a segment.
   */
  void setPolicy(LogPolicy policy);

  /**
   * Gives up the records before an offset, which is at most the committed one, on every replica.
   *
   * @return the start offset, once that is committed
   */
  CompletableFuture<Long> deleteBefore(long offset, Duration timeout);

  /**
   * The first offset that can be read. It never falls, on this replica or from leader to leader. It
   * may lie inside a batch, and on a follower that is catching up, past the committed offset.
   */
  long startOffset();

  /** The offset after the last committed record that this replica has. */
  long committedOffset();

  /**
   * The committed offset, once a majority has confirmed that this replica still leads. It is never
   * below a write that was acknowledged with {@link Acks#ALL} before the call.
   */
  CompletableFuture<Long> latestOffset();

  /**
   * Reads whole batches, from the first that ends after the offset. Fewer than would fit may be
   * returned. Records written a moment ago come in a completed future; older ones have their
   * checksums verified on another thread first.
   *
   * <p>An offset from the committed one up to the last one assigned gives an empty slice.
   *
   * @param atLeastOne whether to return the first batch even if it exceeds {@code maxBytes}
   */
  CompletableFuture<Slice> read(long offset, int maxBytes, boolean atLeastOne);

  /**
   * The first batch that ends after an offset and whose {@code maxTimestamp} is at least the given
   * one, or an empty slice. An offset below the start stands for the start.
   */
  CompletableFuture<Slice> readAtTimestamp(long timestampMillis, long fromOffset);

  /**
   * About how many bytes the committed batches from an offset on take. The segment that holds the
   * offset counts in proportion to its offsets, and later ones exactly. No file is read.
   */
  long bytesFrom(long offset);

  /** The highest {@code maxTimestamp} in any segment, or -1. It may be of a deleted record. */
  long maxTimestamp();

  /** The leader epoch in which the record at an offset was written; at the end, the latest. */
  int epochAt(long offset);

  /** The highest epoch at or below the given one, and where it ends (KIP-101, KIP-279). */
  EpochEnd endOfEpoch(int epoch);

  /**
   * Runs the watcher on the host's event loop whenever the committed offset or {@link
   * #servingEpoch} changes, and when the replica is deleted. It must not block.
   */
  void watch(Runnable watcher);

  void unwatch(Runnable watcher);

  /** Passes leadership to an in-sync follower without losing any answered append. */
  CompletableFuture<Void> handOverTo(int nodeId);
}
