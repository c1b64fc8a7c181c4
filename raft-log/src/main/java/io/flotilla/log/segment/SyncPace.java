package io.flotilla.log.segment;

import java.io.IOException;

/** Syncs a long write as it goes, so that the journal's syncs never queue behind all of it. */
final class SyncPace {
  private static final int BYTES_PER_SYNC = 4 << 20;

  private final Segment segment;
  private long unsyncedBytes;

  SyncPace(Segment segment) {
    this.segment = segment;
  }

  void wrote(int bytes) throws IOException {
    unsyncedBytes += bytes;
    if (unsyncedBytes >= BYTES_PER_SYNC) {
      unsyncedBytes = 0;
      segment.sync();
    }
  }
}
