package io.flotilla.log.journal;

import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.entry.ByteChain;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Encodes records for one file, and writes all that are waiting with one call. */
final class RecordWriter {
  private final DiskFile file;
  private final ByteChain waiting = new ByteChain();
  private long writtenMark;

  RecordWriter(DiskFile file, int generation) {
    this.file = file;
    this.writtenMark = Mark.of(generation, 0);
  }

  DiskFile file() {
    return file;
  }

  /** The mark after the last record, written or waiting. */
  long endMark() {
    return writtenMark + waiting.size();
  }

  boolean hasWaiting() {
    return waiting.size() > 0;
  }

  /** The caller keeps its references to the change's bytes. */
  void add(Change change, long syncedMark) {
    long log = change.log().value();
    if (change instanceof Change.Append append) {
      Entry entry = append.entry();
      RecordHeader.Type type =
          switch (entry.kind()) {
            case RECORDS -> RecordHeader.Type.RECORDS;
            case MEMBERSHIP -> RecordHeader.Type.MEMBERSHIP;
            case ORDER -> RecordHeader.Type.ORDER;
          };
      add(
          new RecordHeader(
              type,
              endMark(),
              syncedMark,
              log,
              entry.term(),
              entry.index(),
              append.commitIndex(),
              entry.size(),
              entry.crc()),
          entry.payload());
    } else if (change instanceof Change.Vote vote) {
      add(
          RecordHeader.Type.VOTE,
          syncedMark,
          log,
          vote.term(),
          0,
          Unpooled.wrappedBuffer(vote.votedFor().getBytes(StandardCharsets.UTF_8)));
    } else if (change instanceof Change.Snapshot snapshot) {
      add(RecordHeader.Type.SNAPSHOT, syncedMark, log, 0, 0, snapshot.state());
    } else if (change instanceof Change.Install install) {
      add(
          RecordHeader.Type.INSTALL,
          syncedMark,
          log,
          install.last().term(),
          install.last().index(),
          install.state());
    } else if (change instanceof Change.Diagnosis diagnosis) {
      ByteBuf health = Unpooled.buffer();
      diagnosis.health().writeTo(health);
      add(RecordHeader.Type.DIAGNOSIS, syncedMark, log, 0, 0, health);
    } else if (change instanceof Change.Commit commit) {
      add(RecordHeader.Type.COMMIT, syncedMark, log, 0, commit.index(), Unpooled.EMPTY_BUFFER);
    } else {
      add(RecordHeader.Type.DELETE, syncedMark, log, 0, 0, Unpooled.EMPTY_BUFFER);
    }
  }

  void addEnd(long nextMark, long syncedMark) {
    add(RecordHeader.Type.END, syncedMark, 0, 0, nextMark, Unpooled.EMPTY_BUFFER);
  }

  private void add(
      RecordHeader.Type type, long syncedMark, long log, long term, long index, ByteBuf payload) {
    add(
        new RecordHeader(
            type,
            endMark(),
            syncedMark,
            log,
            term,
            index,
            0,
            payload.readableBytes(),
            Bytes.crc(payload)),
        payload);
  }

  private void add(RecordHeader header, ByteBuf payload) {
    header.writeTo(waiting.tail());
    waiting.add(payload);
    if (header.padding() > 0) {
      waiting.tail().writeZero(header.padding());
    }
  }

  /** Drops what is waiting. */
  void discard() {
    writtenMark = endMark();
    waiting.drain().forEach(ByteBuf::release);
  }

  void write() throws IOException {
    long position = Mark.position(writtenMark);
    writtenMark = endMark();
    List<ByteBuf> parts = waiting.drain();
    try {
      ByteBuffer[] sources = new ByteBuffer[parts.size()];
      Arrays.setAll(sources, i -> parts.get(i).nioBuffer());
      file.write(position, sources);
    } finally {
      parts.forEach(ByteBuf::release);
    }
  }
}
