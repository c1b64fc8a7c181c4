package io.flotilla.log.segment;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Entry;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A run of committed entries: their batches end to end in one file, as a consumer gets them, and
 * their index in another. The files are open only while they are in use, so a log of any length
 * takes few handles.
 */
final class Segment {
  private static final int MAX_ENTRIES = 4096;

  /** Work on the files. */
  interface Use<T> {
    T run() throws IOException;
  }

  private final long baseIndex;
  private final SegmentFile data;
  private final SegmentFile indexFile;
  private final SegmentIndex index;
  private final long firstTombstone;
  private long firstWriteMillis;
  private long lastWriteMillis;
  private int users;
  private boolean keptOpen;

  /** Takes the path of both files, but for their endings. */
  Segment(Disk disk, Path stem, Outline outline) {
    this.baseIndex = outline.baseIndex();
    this.data = new SegmentFile(disk, Path.of(stem + ".log"), baseIndex);
    this.indexFile = new SegmentFile(disk, Path.of(stem + ".index"), baseIndex);
    this.index =
        new SegmentIndex(
            indexFile, EntryEnd.origin(outline.baseOffset()), outline.count(), outline.last());
    this.firstTombstone = outline.firstTombstone();
    this.firstWriteMillis = outline.firstWriteMillis();
    this.lastWriteMillis = outline.lastWriteMillis();
  }

  /** For the thread that appends. */
  Outline outline() {
    return new Outline(
        baseIndex,
        index.origin().offset(),
        index.count(),
        index.last(),
        firstWriteMillis,
        lastWriteMillis,
        firstTombstone);
  }

  long endOffset() {
    return index.last().offset();
  }

  boolean holds(long entryIndex) {
    return entryIndex >= baseIndex && entryIndex < baseIndex + index.count();
  }

  long baseIndex() {
    return baseIndex;
  }

  SegmentFile data() {
    return data;
  }

  SegmentIndex index() {
    return index;
  }

  /**
   * Changes nothing if it fails. Only records need room on the disk: other entries leave just a
   * row. The files stay open until {@link #rest}.
   */
  void append(Entry entry, List<BatchHeader> batches, long nowMillis) throws IOException {
    EntryEnd last = index.last();
    if (entry.kind() == Entry.Kind.RECORDS) {
      keepOpen();
      index.writeIfDue();
      firstWriteMillis = last.position() == 0 ? nowMillis : firstWriteMillis;
      lastWriteMillis = nowMillis;
    }
    index.add(write(last, entry, batches));
  }

  private EntryEnd write(EntryEnd before, Entry entry, List<BatchHeader> batches)
      throws IOException {
    EntryEnd row = before.next(entry, batches);
    if (entry.kind() == Entry.Kind.RECORDS) {
      data.write(before.position(), entry.payload());
    }
    return row;
  }

  /** Writes entries and their rows over what is there, from a row whose predecessor is intact. */
  void overwrite(int from, List<Entry> entries) throws IOException {
    retain();
    try {
      List<EntryEnd> rows = new ArrayList<>();
      EntryEnd last = index.row(from - 1);
      for (Entry entry : entries) {
        last = write(last, entry, entry.batches());
        rows.add(last);
      }
      index.write(from, rows);
    } finally {
      release();
    }
  }

  void mendHeaders() throws IOException {
    use(
        () -> {
          data.mendHeader();
          indexFile.mendHeader();
          return this;
        });
  }

  /**
   * Reads and verifies entries from a row on: at least one, and more while they fit. Damage to a
   * later one does not keep the first from being read. The caller releases them.
   */
  List<Entry> entriesFrom(int from, int maxBytes) throws IOException {
    long limit = (long) index.row(from - 1).position() + maxBytes;
    try {
      int beyond = index.firstWhere(from + 1, row -> row.position() > limit);
      return entries(from, Math.min(beyond, from + MAX_ENTRIES));
    } catch (DamageException somewhere) {
      return entriesUpToDamage(from, limit);
    }
  }

  private List<Entry> entriesUpToDamage(int from, long limit) throws IOException {
    List<Entry> intact = entries(from, from + 1);
    int end = Math.min(index.count(), from + MAX_ENTRIES);
    try {
      for (int row = from + 1; row < end && index.row(row).position() <= limit; row++) {
        intact.addAll(entries(row, row + 1));
      }
      return intact;
    } catch (IOException metAgainByTheNextRead) {
      return intact;
    }
  }

  /**
   * Reads and verifies the entries of the rows from one number up to another. Those of membership
   * come without a payload. The caller releases them.
   */
  List<Entry> entries(int from, int to) throws IOException {
    int start = index.row(from - 1).position();
    List<EntryEnd> rows = index.rows(from, to);
    ByteBuf bytes = data.read(start, rows.get(rows.size() - 1).position() - start);
    try {
      List<Entry> entries = new ArrayList<>(rows.size());
      for (EntryEnd row : rows) {
        ByteBuf payload = bytes.readSlice(row.position() - start - bytes.readerIndex());
        Entry entry = row.toEntry(baseIndex + from + entries.size(), payload);
        if (entry.kind() == Entry.Kind.RECORDS && !entry.isIntact()) {
          throw data.damage("is damaged before offset " + row.offset());
        }
        entries.add(entry);
      }
      entries.forEach(Entry::retain);
      return entries;
    } finally {
      bytes.release();
    }
  }

  BatchHeader batchAt(int position) throws IOException {
    ByteBuf bytes = data.read(position, BatchHeader.BYTES);
    BatchHeader header = BatchHeader.at(bytes, 0);
    bytes.release();
    if (header.size() < BatchHeader.BYTES) {
      throw data.damage("is damaged at position " + position);
    }
    return header;
  }

  List<Path> paths() {
    return List.of(data.path(), indexFile.path());
  }

  Optional<DamageException> check() throws IOException {
    Optional<DamageException> ofData = data.check(index.last().position());
    return indexFile.check(index.writtenBytes()).or(() -> ofData);
  }

  void trim() throws IOException {
    data.trim(index.last().position());
    indexFile.trim(index.writtenBytes());
  }

  /** Writes the rows that are only in memory, and makes both files durable. */
  void sync() throws IOException {
    use(
        () -> {
          index.write();
          data.sync();
          indexFile.sync();
          return this;
        });
  }

  /** Every access to the files lies within this, or between {@link #retain} and its release. */
  <T> T use(Use<T> work) throws IOException {
    retain();
    try {
      return work.run();
    } finally {
      release();
    }
  }

  synchronized void retain() {
    users++;
  }

  synchronized void release() {
    users--;
    closeIfUnused();
  }

  private synchronized void keepOpen() {
    keptOpen = true;
  }

  /** No append is expected soon. */
  synchronized void rest() {
    keptOpen = false;
    closeIfUnused();
  }

  /** A file that is in use stays open for its users. Then neither is ever opened again. */
  void close() {
    data.retire();
    indexFile.retire();
    rest();
  }

  void delete() throws IOException {
    close();
    data.delete();
    indexFile.delete();
  }

  private void closeIfUnused() {
    if (users == 0 && !keptOpen) {
      data.close();
      indexFile.close();
    }
  }
}
