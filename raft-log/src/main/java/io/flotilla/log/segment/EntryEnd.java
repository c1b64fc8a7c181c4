package io.flotilla.log.segment;

import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.Order;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a segment's index: an entry's identity, and the state of the segment just after it.
 * The first three fields never fall from row to row, so each can be searched by bisection.
 *
 * @param maxTimestamp the highest of this entry and all before it in the segment
 * @param crc the payload's
 * @param order the word of an {@link Order}, or 0 for another kind of entry
 */
public record EntryEnd(
    long offset, long maxTimestamp, int position, int term, int crc, long order) {
  static final int BYTES = 40;

  /** The row that stands before a segment's first entry. */
  static EntryEnd origin(long offset) {
    return new EntryEnd(offset, -1, 0, 0, 0, 0);
  }

  /** The row of the entry that comes next, given the headers of its batches. */
  EntryEnd next(Entry entry, List<BatchHeader> batches) {
    long end = offset;
    long highest = maxTimestamp;
    for (BatchHeader batch : batches) {
      if (batch.baseOffset() < end
          || (batch.baseOffset() > end && !Outline.isCompacted(entry.index()))) {
        throw new IllegalStateException("a log ends at offset " + end + ", but was given " + batch);
      }
      end = batch.endOffset();
      highest = Math.max(highest, batch.maxTimestamp());
    }
    int size = batches.isEmpty() ? 0 : entry.size();
    Order given = entry.order();
    return new EntryEnd(
        end,
        highest,
        position + size,
        Math.toIntExact(entry.term()),
        entry.crc(),
        given == null ? 0 : given.word());
  }

  /** The entry of this row, given its part of the data file. Membership comes without a payload. */
  Entry toEntry(long index, ByteBuf data) {
    return order != 0
        ? Order.of(order).toEntry(term, index)
        : new Entry(
            term, index, data.isReadable() ? Entry.Kind.RECORDS : Entry.Kind.MEMBERSHIP, data, crc);
  }

  void writeTo(ByteBuf out) {
    int start = out.writerIndex();
    out.writeLong(offset)
        .writeLong(maxTimestamp)
        .writeInt(position)
        .writeInt(term)
        .writeInt(crc)
        .writeLong(order);
    out.writeInt(Bytes.crc(out, start, BYTES - Integer.BYTES));
  }

  /** Returns null for a row that fails its checksum. */
  static @Nullable EntryEnd readFrom(ByteBuf in) {
    int rowCrc = Bytes.crc(in, in.readerIndex(), BYTES - Integer.BYTES);
    EntryEnd row =
        new EntryEnd(
            in.readLong(), in.readLong(), in.readInt(), in.readInt(), in.readInt(), in.readLong());
    return in.readInt() == rowCrc ? row : null;
  }
}
