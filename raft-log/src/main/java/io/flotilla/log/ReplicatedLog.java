package io.flotilla.log;

import io.netty.buffer.ByteBuf;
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
  CompletableFuture<Long> append(ByteBuf batch, AppendOptions options);

  /** The offset of the first record that the log keeps. */
  long startOffset();

  /** The offset after the last committed record that this replica has. */
  long committedOffset();

  /**
   * The committed offset, once a majority has confirmed that this replica still leads. It is never
   * below a write that was acknowledged with {@link Acks#ALL} before the call.
   */
  CompletableFuture<Long> latestOffset();

  /**
   * Reads whole batches, from the one that holds the offset. Fewer than would fit may be returned.
   * Records written a moment ago come in a completed future; older ones have their checksums
   * verified on another thread first.
   *
   * <p>An offset from the committed one up to the last one assigned gives an empty slice.
   *
   * @param atLeastOne whether to return the first batch even if it exceeds {@code maxBytes}
   */
  CompletableFuture<Slice> read(long offset, int maxBytes, boolean atLeastOne);

  /** The first batch whose {@code maxTimestamp} is at least the given one, or an empty slice. */
  CompletableFuture<Slice> readAtTimestamp(long timestampMillis);

  /** The highest {@code maxTimestamp} of any committed batch, or -1. */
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
