package io.flotilla.log.journal;

import io.flotilla.log.entry.Bytes;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The fixed start of every record in a journal or checkpoint file. It has a CRC of its own, so an
 * entry's identity can be trusted apart from its payload.
 *
 * @param mark where the record was written, so that an old one in a reused file never passes
 * @param syncedMark how much of the journal had been synced by then, which tells damage from a
 *     write that a crash tore
 */
record RecordHeader(
    Type type,
    long mark,
    long syncedMark,
    long logId,
    long term,
    long index,
    long commitIndex,
    int length,
    int payloadCrc) {
  static final int BYTES = 64;
  static final int MARK_POSITION = 8;
  private static final short VERSION = 1;
  private static final Type[] TYPES = Type.values();

  /** Stored by position in this list, so only add to its end. */
  enum Type {
    SNAPSHOT,
    VOTE,
    RECORDS,
    MEMBERSHIP,
    COMMIT,
    DELETE,
    DIAGNOSIS,
    /** Closes a file. Its index is the mark at which the journal goes on. */
    END,
    ORDER,
    INSTALL
  }

  long endMark() {
    return mark + BYTES + length + padding();
  }

  /** Headers are aligned, so that none lies across two sectors and a power cut cannot tear one. */
  int padding() {
    return -length & (BYTES - 1);
  }

  @SuppressWarnings("EnumOrdinal")
  void writeTo(ByteBuf out) {
    int start = out.writerIndex();
    out.writeInt(0).writeShort(VERSION).writeShort(type.ordinal());
    out.writeLong(mark).writeLong(syncedMark).writeLong(logId).writeLong(term).writeLong(index);
    out.writeLong(commitIndex).writeInt(length).writeInt(payloadCrc);
    out.setInt(start, Bytes.crc(out, start + Integer.BYTES, BYTES - Integer.BYTES));
  }

  /** Returns null where the bytes are not an intact header. */
  static @Nullable RecordHeader at(ByteBuf bytes, int position) throws IOException {
    ByteBuf in = bytes.slice(position, BYTES);
    if (in.readInt() != Bytes.crc(in)) {
      return null;
    }
    short version = in.readShort();
    if (version != VERSION) {
      throw new IOException(
          "the journal has format " + version + ", and this release reads format " + VERSION);
    }
    return new RecordHeader(
        TYPES[in.readShort()],
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readInt(),
        in.readInt());
  }
}
