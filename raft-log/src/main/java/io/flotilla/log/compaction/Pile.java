package io.flotilla.log.compaction;

import io.flotilla.log.entry.Bytes;
import io.flotilla.log.segment.Scratch;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * A stack of numbers that keeps at most one block of them in memory. The full blocks below lie in a
 * file that many piles share, each with the position of the one before it, and a checksum. A
 * failure of that file is an {@link UncheckedIOException}.
 */
final class Pile {
  private static final int TRAILER_BYTES = Long.BYTES + Integer.BYTES;

  private final Scratch file;
  private final int blockBytes;
  private final ByteBuf top;
  private long positionBelow = -1;
  private long size;

  Pile(Scratch file, int maxBytes) {
    this.file = file;
    this.blockBytes = (maxBytes - TRAILER_BYTES) / Long.BYTES * Long.BYTES;
    this.top = Unpooled.buffer(0, maxBytes);
  }

  long size() {
    return size;
  }

  void push(long number) {
    if (top.writerIndex() == blockBytes) {

      writeBlock();
    }
    top.writeLong(number);
    size++;
  }

  long pop() {
    if (top.writerIndex() == 0) {
      readBlock();
    }
    size--;
    top.writerIndex(top.writerIndex() - Long.BYTES);
    return top.getLong(top.writerIndex());
  }

  private void writeBlock() {
    top.writeLong(positionBelow);
    try {
      positionBelow = file.append(top.writeInt(Bytes.crc(top)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    top.clear();
  }

  private void readBlock() {
    try {
      file.read(positionBelow, top.nioBuffer(0, blockBytes + TRAILER_BYTES));
      if (Bytes.crc(top, 0, blockBytes + Long.BYTES) != top.getInt(blockBytes + Long.BYTES)) {
        throw new IOException("the notes of a compaction were damaged on the disk");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    positionBelow = top.writerIndex(blockBytes).getLong(blockBytes);
  }
}
