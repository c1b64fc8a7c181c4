package io.flotilla.log.host;

import io.flotilla.log.LogPolicy;
import java.time.Duration;

/** Policies that differ from {@link LogPolicy#KEEP_ALL} in one way. */
final class Policies {
  private static final long NEVER = Long.MAX_VALUE;

  private Policies() {}

  static LogPolicy segmentsOf(int bytes) {
    return retaining(bytes, LogPolicy.UNLIMITED, LogPolicy.UNLIMITED);
  }

  static LogPolicy retaining(int segmentBytes, long millis, long bytes) {
    return new LogPolicy(segmentBytes, NEVER, millis, bytes, null);
  }

  /** It closes a segment at the first check, so that all records get compacted. */
  static LogPolicy compacting(int segmentBytes, Duration tombstones) {
    return new LogPolicy(
        segmentBytes,
        20,
        LogPolicy.UNLIMITED,
        LogPolicy.UNLIMITED,
        new LogPolicy.Compaction(0, 0, NEVER, tombstones.toMillis()));
  }
}
