package io.flotilla.log.segment;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Entry;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A run of committed entries: their batches end to end in one file, as a consumer gets them, and
 * their index in another. The files close when the log and the last reader have let go.
 */
final class Segment {
  private static final int MAX_ENTRIES = 4096;

  private final long baseIndex;
  private final SegmentFile data;
  private final SegmentFile indexFile;
  private final SegmentIndex index;
  private int references = 1;

  private Segment(
      Disk disk, Path directory, long baseIndex, EntryEnd origin, int count, EntryEnd last) {
    String name = String.format(Locale.ROOT, "%020d", origin.offset());
    this.baseIndex = baseIndex;
    this.data = new SegmentFile(disk, directory.resolve(name + ".log"), baseIndex);
    this.indexFile = new SegmentFile(disk, directory.resolve(name + ".index"), baseIndex);
    this.index = new SegmentIndex(indexFile, origin, count, last);
  }

  static Segment startingAt(Disk disk, Path directory, long baseIndex, EntryEnd origin) {
    return new Segment(disk, directory, baseIndex, origin, 0, origin);
  }

  static Segment readFrom(ByteBuf in, Disk disk, Path directory) {
    return new Segment(
        disk,
        directory,
        in.readLong(),
        requireNonNull(EntryEnd.readFrom(in)),
        in.readInt(),
        requireNonNull(EntryEnd.readFrom(in)));
  }

  void writeTo(ByteBuf out) {
    index.origin().writeTo(out.writeLong(baseIndex));
    index.last().writeTo(out.writeInt(index.count()));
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

  /** Changes nothing if it fails. Membership leaves only a row, so it needs no room on the disk. */
  void append(Entry entry, List<BatchHeader> batches) throws IOException {
    EntryEnd last = index.last();
    EntryEnd row = last.next(entry, batches);
    if (entry.kind() == Entry.Kind.RECORDS) {
      index.writeIfDue();
      data.write(last.position(), entry.payload());
    }
    index.add(row);
  }

  /** Writes entries and their rows over what is there, from a row whose predecessor is intact. */
  void overwrite(int from, List<Entry> entries) throws IOException {
    List<EntryEnd> rows = new ArrayList<>();
    EntryEnd last = index.row(from - 1);
    for (Entry entry : entries) {
      EntryEnd row = last.next(entry, entry.batches());
      if (entry.kind() == Entry.Kind.RECORDS) {
        data.write(last.position(), entry.payload());
      }
      rows.add(row);
      last = row;
    }
    index.write(from, rows);
  }

  void mendHeaders() throws IOException {
    data.mendHeader();
    indexFile.mendHeader();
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
        Entry.Kind kind = payload.isReadable() ? Entry.Kind.RECORDS : Entry.Kind.MEMBERSHIP;
        Entry entry =
            new Entry(row.term(), baseIndex + from + entries.size(), kind, payload, row.crc());
        if (kind == Entry.Kind.RECORDS && !entry.isIntact()) {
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

  void sync() throws IOException {
    data.sync();
    indexFile.sync();
  }

  synchronized void retain() throws ClosedChannelException {
    if (references == 0) {
      throw new ClosedChannelException();
    }
    references++;
  }

  synchronized void release() {
    references--;
    if (references == 0) {
      try {
        data.close();
        indexFile.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
