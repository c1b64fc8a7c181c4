package io.flotilla.node.cluster.core;

import io.flotilla.log.LogPolicy;
import io.flotilla.node.cluster.codec.EntryCodec.Stored;

/**
 * Says when the metadata log should start anew from a snapshot. The entries since the last one must
 * outweigh it, so snapshots add at most a constant factor to what is written. Owned by the core
 * thread.
 */
final class Snapshots {
  /** Disk is freed by whole segments, so several lie between two snapshots. */
  private static final int SEGMENTS_BETWEEN = 4;

  private static final int MIN_SEGMENT_BYTES = 1024;

  private final long minBytesBetween;
  private long lastSnapshotBytes;
  private long bytesSince;

  Snapshots(long minBytesBetween) {
    this.minBytesBetween = minBytesBetween;
  }

  /** The policy of the metadata log. */
  LogPolicy policy() {
    long bytes = Math.max(MIN_SEGMENT_BYTES, minBytesBetween / SEGMENTS_BETWEEN);
    return Policies.keepingAll((int) Math.min(bytes, LogPolicy.MAX_SEGMENT_BYTES), Long.MAX_VALUE);
  }

  /** Counts an entry that has been replayed. */
  void count(Stored stored) {
    if (stored.isSnapshot()) {
      lastSnapshotBytes = stored.bytes();
      bytesSince = 0;
    } else {
      bytesSince += stored.bytes();
    }
  }

  /**
   * Whether to try one now. If that fails, the next is due when the log has grown as much again.
   */
  boolean claim() {
    boolean due = bytesSince >= Math.max(minBytesBetween, lastSnapshotBytes);
    if (due) {
      bytesSince = 0;
    }
    return due;
  }
}
