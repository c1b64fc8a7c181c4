package io.flotilla.log;

import org.jspecify.annotations.Nullable;

/**
 * What a log keeps. Only the leader acts on it, and it passes each decision on through the log.
 *
 * @param segmentBytes the size past which a new segment starts; at most {@link #MAX_SEGMENT_BYTES}
 * @param segmentMillis how long after its first write a segment is closed
 * @param retentionMillis a segment goes once its latest timestamp is this old; or {@link
 *     #UNLIMITED}
 * @param retentionBytes the oldest segment goes while the rest hold this much; or {@link
 *     #UNLIMITED}
 * @param compaction null to keep the records that a later one of the same key supersedes
 */
public record LogPolicy(
    int segmentBytes,
    long segmentMillis,
    long retentionMillis,
    long retentionBytes,
    @Nullable Compaction compaction) {
  public static final long UNLIMITED = -1;
  public static final int MAX_SEGMENT_BYTES = 1 << 30;

  /** A log's policy until it is given another. */
  public static final LogPolicy KEEP_ALL =
      new LogPolicy(MAX_SEGMENT_BYTES, Long.MAX_VALUE, UNLIMITED, UNLIMITED, null);

  /**
   * When closed segments are compacted.
   *
   * @param minDirtyRatio the share of their bytes that must be uncompacted
   * @param minLagMillis no record is compacted until its timestamp is this old
   * @param maxLagMillis a record that was written this long ago is compacted whatever the ratio
   * @param tombstoneMillis how long a tombstone stays, at least, after its first compaction
   */
  public record Compaction(
      double minDirtyRatio, long minLagMillis, long maxLagMillis, long tombstoneMillis) {}

  public LogPolicy {
    if (segmentBytes < 1 || segmentBytes > MAX_SEGMENT_BYTES) {
      throw new IllegalArgumentException("a segment cannot have " + segmentBytes + " bytes");
    }
  }
}
