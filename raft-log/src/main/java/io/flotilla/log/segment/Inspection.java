package io.flotilla.log.segment;

import io.flotilla.log.entry.Entry;
import java.io.IOException;
import java.util.List;

/**
 * A walk through one segment that verifies each entry, and can overwrite those that fail with
 * another replica's copies. A committed entry is the same everywhere, so this needs no consensus,
 * and a crash halfway through harms nothing. For one thread that may wait for the disk.
 */
public final class Inspection {
  private static final int BYTES_PER_STEP = 1 << 20;

  private final Folder folder;
  private final Segment segment;
  private final int count;
  private final SyncPace pace;
  private int row;

  Inspection(Folder folder, Segment segment) {
    this.folder = folder;
    this.segment = segment;
    this.count = segment.index().count();
    this.pace = new SyncPace(segment);
  }

  public boolean isDone() {
    return row >= count;
  }

  /** The first entry that has not been verified. */
  public long nextIndex() {
    return segment.baseIndex() + row;
  }

  /**
   * Verifies some entries, and returns their size in bytes.
   *
   * @throws DamageException if the next one is damaged
   */
  public int verifyNext() throws IOException {
    int bytes = 0;
    for (Entry entry : segment.use(() -> segment.entriesFrom(row, BYTES_PER_STEP))) {
      bytes += entry.size();
      entry.release();
      row++;
    }
    return bytes;
  }

  public void restart() {
    row = 0;
  }

  /** Writes copies of the entries from the next one on. They still have to be verified. */
  public void overwrite(List<Entry> copies) throws IOException {
    List<Entry> own = copies.subList(0, Math.min(copies.size(), count - row));
    segment.overwrite(row, own);
    pace.wrote(own.stream().mapToInt(Entry::size).sum());
  }

  /** Ends a repair, by making the files whole and durable. */
  public void finish() throws IOException {
    segment.mendHeaders();
    segment.sync();
    folder.syncWithParent();
  }
}
