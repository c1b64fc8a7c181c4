package io.flotilla.log.journal;

import io.flotilla.log.LogId;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.EntryId;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads the records of one file in order, for as long as they are intact. */
final class RecordReader {

  private final DiskFile file;
  private final long size;
  private long mark;
  private long syncedMark;
  private boolean readError;

  RecordReader(DiskFile file, long mark) throws IOException {
    this.file = file;
    this.size = file.size();
    this.mark = mark;
  }

  /** Where reading has got to. */
  long mark() {
    return mark;
  }

  /** Reads to the file's closing record and returns the mark in it, or nothing at a bad record. */
  OptionalLong readToEnd(Replay replay) throws IOException {
    while (true) {
      RecordHeader header = header();
      if (header == null || Mark.position(header.endMark()) > size) {
        return OptionalLong.empty();
      }
      syncedMark = Math.max(syncedMark, header.syncedMark());
      if (header.type() == RecordHeader.Type.END) {
        return OptionalLong.of(header.index());
      }
      ByteBuf payload = Bytes.allocate(header.length());
      try {
        if (!read(Mark.position(mark) + RecordHeader.BYTES, payload.nioBuffer(0, header.length()))
            || Bytes.crc(payload.writerIndex(header.length())) != header.payloadCrc()) {
          return OptionalLong.empty();
        }
        replay.accept(decode(header, payload));
      } finally {
        payload.release();
      }
      mark = header.endMark();
    }
  }

  /** The header where reading has got to, if it is intact and not from the file's earlier use. */
  @Nullable RecordHeader header() throws IOException {
    RecordHeader header = anyHeader();
    return header != null && header.mark() == mark ? header : null;
  }

  /** The header where reading has got to, if it is intact, of whichever generation. */
  @Nullable RecordHeader anyHeader() throws IOException {
    return isAtEndOfFile() ? null : RecordHeader.at(headerBytes(), 0);
  }

  /** Goes on after a record whose payload is bad. */
  void skip(RecordHeader header) {
    mark = header.endMark();
  }

  boolean isAtEndOfFile() {
    return Mark.position(mark) + RecordHeader.BYTES > size;
  }

  /** Whether a header was written here, and is bad. No crash tears one, so that is damage. */
  boolean isAtDamagedHeader() throws IOException {

    if (isAtEndOfFile() || anyHeader() != null) {
      return false;
    }
    ByteBuf bytes = headerBytes();
    return bytes.getLong(RecordHeader.MARK_POSITION) == mark
        || RecordHeader.at(bytes.setLong(RecordHeader.MARK_POSITION, mark), 0) != null;
  }

  /** How far the journal was synced, by the word of the headers seen so far. */
  long syncedMark() {
    return syncedMark;
  }

  /** Sees the intact headers in the rest of the file. */
  void scanRest() throws IOException {
    ByteBuffer rest = ByteBuffer.allocate(Math.toIntExact(Math.max(0, size - Mark.position(mark))));
    read(Mark.position(mark), rest);
    for (int i = 0; i + RecordHeader.BYTES <= rest.capacity(); i += RecordHeader.BYTES) {
      if (rest.getLong(i + RecordHeader.MARK_POSITION) == mark + i) {
        RecordHeader header = RecordHeader.at(Unpooled.wrappedBuffer(rest.array()), i);
        syncedMark = Math.max(syncedMark, header == null ? 0 : header.syncedMark());
      }
    }
  }

  /** Whether the disk has failed a read of this file. What it held counts as bad. */
  boolean metReadError() {
    return readError;
  }

  private boolean read(long position, ByteBuffer target) {
    boolean read = file.tryRead(position, target);
    readError |= !read;
    return read;
  }

  private ByteBuf headerBytes() {
    byte[] bytes = new byte[RecordHeader.BYTES];
    read(Mark.position(mark), ByteBuffer.wrap(bytes));
    return Unpooled.wrappedBuffer(bytes);
  }

  private static Change decode(RecordHeader header, ByteBuf payload) {
    LogId log = new LogId(header.logId());
    return switch (header.type()) {
      case SNAPSHOT -> new Change.Snapshot(log, payload);
      case VOTE -> new Change.Vote(log, header.term(), payload.toString(StandardCharsets.UTF_8));
      case RECORDS -> append(header, Entry.Kind.RECORDS, payload);
      case MEMBERSHIP -> append(header, Entry.Kind.MEMBERSHIP, payload);
      case ORDER -> append(header, Entry.Kind.ORDER, payload);
      case INSTALL -> new Change.Install(log, new EntryId(header.term(), header.index()), payload);
      case COMMIT -> new Change.Commit(log, header.index());
      case DELETE -> new Change.Delete(log);
      case DIAGNOSIS -> new Change.Diagnosis(log, Health.readFrom(payload));
      case END -> throw new IllegalArgumentException("the end of a file is no change");
    };
  }

  private static Change append(RecordHeader header, Entry.Kind kind, ByteBuf payload) {
    Entry entry = new Entry(header.term(), header.index(), kind, payload, header.payloadCrc());
    return new Change.Append(new LogId(header.logId()), entry, header.commitIndex());
  }
}
