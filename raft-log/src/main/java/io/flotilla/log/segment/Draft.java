package io.flotilla.log.segment;

import io.flotilla.log.entry.Entry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A compacted segment while it is being written. It is no part of the log until {@link
 * SegmentLog#replace}, so a crash leaves only files that the next start deletes. For one thread
 * that may wait for the disk.
 */
public final class Draft {
  /** A read walks the batches of a row, so rows stay small. */
  private static final int BYTES_PER_ROW = 64 << 10;

  private static final int BATCHES_PER_ROW = 128;

  private final Folder folder;
  private final Segment segment;
  private final SyncPace pace;
  private final ByteBuf row = Unpooled.buffer();
  private int batchesInRow;

  Draft(Folder folder, long baseOffset) {
    this.folder = folder;
    this.segment = folder.draft(Outline.empty(Outline.newCompactedName(), baseOffset));
    this.pace = new SyncPace(segment);
  }

  public long bytes() {
    return (long) segment.index().last().position() + row.readableBytes();
  }

  public void add(ByteBuffer batch) throws IOException {
    row.writeBytes(batch);
    if (++batchesInRow == BATCHES_PER_ROW || row.readableBytes() >= BYTES_PER_ROW) {
      endRow();
    }
  }

  private void endRow() throws IOException {
    if (row.isReadable()) {
      Entry entry =
          Entry.of(0, segment.baseIndex() + segment.index().count(), Entry.Kind.RECORDS, row);
      segment.append(entry, entry.batches(), 0);
      pace.wrote(entry.size());
      row.clear();
      batchesInRow = 0;
    }
  }

  /**
   * Makes the files durable, and describes them.
   *
   * @param sources the segments that it was made from, of which it takes the age
   */
  public Outline finish(List<Outline> sources, long firstTombstone) throws IOException {
    endRow();
    segment.sync();
    folder.syncWithParent();
    folder.forget(segment);
    Outline written = segment.outline();
    return new Outline(
        written.baseIndex(),
        written.baseOffset(),
        written.count(),
        written.last(),
        sources.get(0).firstWriteMillis(),
        sources.get(sources.size() - 1).lastWriteMillis(),
        firstTombstone);
  }

  /** Deletes the files, finished or not. */
  public void discard() throws IOException {
    folder.forget(segment);
    segment.delete();
  }
}
