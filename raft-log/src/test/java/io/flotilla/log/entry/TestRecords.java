package io.flotilla.log.entry;

import io.flotilla.log.RecordFormat;
import io.flotilla.log.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The record format of {@link TestBatches}, whose keyed batches hold records of three numbers: the
 * offset within the batch, the key and the value.
 */
public final class TestRecords implements RecordFormat {
  /** The value of a tombstone. */
  public static final long DELETED = -1;

  private static final int RECORD_BYTES = 3 * Long.BYTES;
  private static final int LENGTH = 8;
  private static final int RECORD_COUNT = 57;

  /** One record as it is read back. */
  public record Stored(long offset, long key, long value) {}

  /** A batch of records, each given as a key and then a value. */
  public static ByteBuf batch(long timestamp, long... keysAndValues) {
    int count = keysAndValues.length / 2;
    ByteBuf out =
        TestBatches.batch(0, BatchHeader.BYTES + count * RECORD_BYTES, count, timestamp, -1, 0, -1);
    out.writerIndex(BatchHeader.BYTES);
    for (int i = 0; i < count; i++) {
      out.writeLong(i).writeLong(keysAndValues[2 * i]).writeLong(keysAndValues[2 * i + 1]);
    }
    return out;
  }

  /** Closes the slice, and returns its records. */
  public static List<Stored> contents(Slice slice) throws IOException {
    try (slice) {
      ByteBuffer bytes = ByteBuffer.allocate(slice.size());
      slice.copyTo(bytes);
      List<Stored> records = new ArrayList<>();
      for (bytes.flip(); bytes.hasRemaining(); ) {
        int size = BatchHeader.at(Unpooled.wrappedBuffer(bytes), 0).size();
        records.addAll(recordsOf(bytes.slice(bytes.position(), size)));
        bytes.position(bytes.position() + size);
      }
      return records;
    }
  }

  @Override
  public boolean allMatch(ByteBuffer batch, RecordTest test) {
    return recordsOf(batch).stream().allMatch(stored -> passes(stored, test));
  }

  @Override
  public ByteBuffer filter(ByteBuffer batch, RecordTest keep) {
    ByteBuf out = Unpooled.buffer().writeBytes(batch.slice(batch.position(), BatchHeader.BYTES));
    List<Stored> kept = recordsOf(batch).stream().filter(stored -> passes(stored, keep)).toList();
    kept.forEach(
        it -> out.writeLong(it.offset - out.getLong(0)).writeLong(it.key).writeLong(it.value));
    return out.setInt(LENGTH, out.readableBytes() - LENGTH - Integer.BYTES)
        .setInt(RECORD_COUNT, kept.size())
        .nioBuffer();
  }

  private static boolean passes(Stored stored, RecordTest test) {
    return test.test(
        stored.offset,
        ByteBuffer.allocate(Long.BYTES).putLong(0, stored.key),
        stored.value == DELETED);
  }

  private static List<Stored> recordsOf(ByteBuffer batch) {
    ByteBuffer in = batch.slice();
    List<Stored> records = new ArrayList<>();
    for (in.position(BatchHeader.BYTES); in.hasRemaining(); ) {
      records.add(new Stored(in.getLong(0) + in.getLong(), in.getLong(), in.getLong()));
    }
    return records;
  }
}
