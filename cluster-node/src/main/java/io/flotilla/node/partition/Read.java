package io.flotilla.node.partition;

import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.node.traffic.Traffic;
import org.jspecify.annotations.Nullable;

/** One partition's part in a {@link Fetch}: what is wanted, and what has been found so far. */
public final class Read {
  private final LedPartition partition;
  private final long offset;
  private final int maxBytes;
  private long seenCommittedOffset = -1;
  private boolean cutShort;
  private @Nullable Slice slice;
  private @Nullable Throwable failure;

  public Read(LedPartition partition, long offset, int maxBytes) {
    this.partition = partition;
    this.offset = offset;
    this.maxBytes = Math.max(0, maxBytes);
  }

  public ReplicatedLog log() {
    return partition.log();
  }

  /** The records, if there were any. Once the fetch is done, its caller must close them. */
  public @Nullable Slice slice() {
    return slice;
  }

  /** A PartitionException or a LogException. A read that failed has no slice. */
  public @Nullable Throwable failure() {
    return failure;
  }

  /** Whether the partition has records to give, and the size limits left room for none. */
  public boolean wasPassedOver() {
    return cutShort && slice == null;
  }

  long offset() {
    return offset;
  }

  int maxBytes() {
    return maxBytes;
  }

  int size() {
    return slice == null ? 0 : slice.size();
  }

  /** As in Kafka, a partition that has more than was read counts in full towards the minimum. */
  int availableBytes() {
    return cutShort ? Math.max(size(), maxBytes) : size();
  }

  void countIn(Traffic traffic) {
    if (slice != null) {
      traffic.read(partition.topic(), slice.nextOffset() - offset, slice.size());
    }
  }

  boolean isStillLed() {
    return partition.isStillLed();
  }

  /**
   * Looks at the log, and says whether reading it could give anything that the last read did not.
   */
  boolean refresh() {
    long committed = log().committedOffset();
    boolean moved = committed != seenCommittedOffset;
    seenCommittedOffset = committed;
    return moved && !cutShort && committed != offset;
  }

  /** Keeps the larger of this slice and the earlier one. */
  void found(Slice found) {
    long nextOffset = found.size() == 0 ? offset : found.nextOffset();
    cutShort = nextOffset < seenCommittedOffset;
    if (found.size() > size()) {
      closeSlice();
      slice = found;
    } else {
      found.close();
    }
  }

  void fail(Throwable cause) {
    closeSlice();
    cutShort = false;
    failure = cause;
  }

  private void closeSlice() {
    if (slice != null) {
      slice.close();
      slice = null;
    }
  }
}
