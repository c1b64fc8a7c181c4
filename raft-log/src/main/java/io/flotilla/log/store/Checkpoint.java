package io.flotilla.log.store;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.Sync;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Checkpoints;
import io.flotilla.log.journal.Journal;
import io.flotilla.log.segment.SegmentLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The state of all logs at one point of the journal: taken on the host's event loop, made durable
 * on any thread, and finished on the loop again.
 */
final class Checkpoint {
  private final Journal journal;
  private final Journal.Point point;
  private final Path logsDirectory;
  private final List<Change> state = new ArrayList<>();
  private final List<SegmentLog.Unsynced> segments = new ArrayList<>();

  Checkpoint(StoredLogs logs, Journal journal) {
    this.journal = journal;
    this.point = journal.now();
    this.logsDirectory = logs.directory();
    for (StoredLog log : logs.all()) {
      state.addAll(log.describe());
      segments.add(log.segments().unsynced());
    }
  }

  void write(Disk disk, Checkpoints checkpoints) throws IOException {
    try {
      for (SegmentLog.Unsynced unsynced : segments) {
        unsynced.sync();
      }
      Sync.of(() -> disk.syncDirectory(logsDirectory));
      checkpoints.write(state, point.mark());
      for (SegmentLog.Unsynced unsynced : segments) {
        unsynced.deleteDropped();
      }
    } finally {
      for (Change change : state) {
        if (change instanceof Change.Append append) {
          append.entry().release();
        }
      }
    }
  }

  void finish() {
    segments.forEach(SegmentLog.Unsynced::synced);
    journal.checkpointed(point);
  }
}
