package io.flotilla.log.segment;

import io.flotilla.log.entry.Bytes;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A row for each entry of a segment, numbered from 0. The newest rows wait in memory, where readers
 * at the end of the log find them; the journal covers them until the next checkpoint.
 */
final class SegmentIndex {
  private static final int ROWS_PER_WRITE = 128;

  private final SegmentFile file;
  private final EntryEnd origin;
  private final List<EntryEnd> unwritten = new ArrayList<>();
  private int writtenCount;
  private EntryEnd lastWritten;

  SegmentIndex(SegmentFile file, EntryEnd origin, int count, EntryEnd last) {
    this.file = file;
    this.origin = origin;
    this.writtenCount = count;
    this.lastWritten = last;
  }

  EntryEnd origin() {
    return origin;
  }

  synchronized int count() {
    return writtenCount + unwritten.size();
  }

  synchronized long writtenBytes() {
    return (long) writtenCount * EntryEnd.BYTES;
  }

  synchronized EntryEnd last() {
    return unwritten.isEmpty() ? lastWritten : unwritten.get(unwritten.size() - 1);
  }

  synchronized void add(EntryEnd row) {
    unwritten.add(row);
  }

  synchronized void writeIfDue() throws IOException {
    if (unwritten.size() >= ROWS_PER_WRITE) {
      write();
    }
  }

  synchronized void write() throws IOException {
    if (unwritten.isEmpty()) {
      return;
    }
    write(writtenCount, unwritten);
    lastWritten = last();
    writtenCount = count();
    unwritten.clear();
  }

  /** Writes rows to the file, from a number on. */
  void write(int from, List<EntryEnd> rows) throws IOException {
    ByteBuf bytes = Bytes.allocate(rows.size() * EntryEnd.BYTES);
    try {
      rows.forEach(row -> row.writeTo(bytes));
      file.write((long) from * EntryEnd.BYTES, bytes);
    } finally {
      bytes.release();
    }
  }

  /** Row -1 is the origin. */
  EntryEnd row(int number) throws IOException {
    synchronized (this) {
      if (number >= writtenCount - 1) {
        return number < writtenCount ? lastWritten : unwritten.get(number - writtenCount);
      }
    }
    return number < 0 ? origin : rows(number, number + 1).get(0);
  }

  /** The rows from one number up to, but not including, another. */
  List<EntryEnd> rows(int from, int to) throws IOException {
    int firstInMemory;
    List<EntryEnd> inMemory;
    synchronized (this) {
      firstInMemory = Math.max(from, Math.min(to, writtenCount));
      inMemory =
          firstInMemory == to
              ? List.of()
              : List.copyOf(unwritten.subList(firstInMemory - writtenCount, to - writtenCount));
    }
    List<EntryEnd> rows = new ArrayList<>(to - from);
    ByteBuf bytes =
        file.read((long) from * EntryEnd.BYTES, (firstInMemory - from) * EntryEnd.BYTES);
    try {
      while (bytes.isReadable()) {
        EntryEnd row = EntryEnd.readFrom(bytes);
        if (row == null) {
          throw file.damage("is damaged in row " + (from + rows.size()));
        }
        rows.add(row);
      }
    } finally {
      bytes.release();
    }
    rows.addAll(inMemory);
    return rows;
  }

  /** The first row at or after {@code from} that passes a test, or the count if none does. */
  int firstWhere(int from, Predicate<EntryEnd> test) throws IOException {
    int low = from;
    int high;
    synchronized (this) {
      high = count();
      if (!test.test(lastWritten)) {
        low = Math.max(low, writtenCount);
      }
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(row(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
