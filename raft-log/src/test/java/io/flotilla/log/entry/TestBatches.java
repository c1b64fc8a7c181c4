package io.flotilla.log.entry;

import io.flotilla.log.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.TreeMap;

/** Record batches for tests. The log reads only headers, so the body is a number and padding. */
public final class TestBatches {
  private TestBatches() {}

  /** One record from a producer that is not idempotent. */
  public static ByteBuf of(long value) {
    return sized(value, BatchHeader.BYTES + Long.BYTES);
  }

  public static ByteBuf sized(long value, int size) {
    return batch(value, size, 1, value, -1, 0, -1);
  }

  /** A batch without a timestamp, as some clients send. */
  public static ByteBuf idempotent(long producerId, int epoch, int sequence, int records) {
    return batch(
        sequence, BatchHeader.BYTES + Long.BYTES, records, -1, producerId, epoch, sequence);
  }

  public static ByteBuf batch(
      long value, int size, int records, long timestamp, long producerId, int epoch, int sequence) {
    ByteBuf out = Unpooled.buffer(size);
    out.writeLong(0).writeInt(size - 12).writeInt(-1).writeByte(2).writeInt(0).writeShort(0);
    out.writeInt(records - 1).writeLong(timestamp).writeLong(timestamp);
    out.writeLong(producerId).writeShort(epoch).writeInt(sequence).writeInt(records);
    return out.writeLong(value).writerIndex(size);
  }

  /** Closes the slice, and returns the number in each batch by its base offset. */
  public static SortedMap<Long, Long> contents(Slice slice) {
    try (slice) {
      ByteBuffer bytes = ByteBuffer.allocate(slice.size());
      slice.copyTo(bytes);
      ByteBuf batches = Unpooled.wrappedBuffer(bytes.flip());
      SortedMap<Long, Long> values = new TreeMap<>();
      int position = 0;
      for (BatchHeader header : BatchHeader.allOf(batches)) {
        values.put(header.baseOffset(), batches.getLong(position + BatchHeader.BYTES));
        position += header.size();
      }
      return values;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
