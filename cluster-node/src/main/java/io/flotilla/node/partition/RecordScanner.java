package io.flotilla.node.partition;

import static io.flotilla.node.partition.PartitionException.Reason.INVALID_RECORDS;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Walks the records of one batch and checks the structure of each, allocating nothing per record.
 * Plain records are read where they lie, and compressed ones through a small window.
 */
final class RecordScanner implements AutoCloseable {
  private static final int MAX_VARINT_BITS = 35;
  private static final int MAX_VARLONG_BITS = 70;

  private final long baseTimestamp;
  private final boolean hasAppendTime;
  private final @Nullable Decompression decompression;
  private ByteBuffer window;
  private int cursor;
  private int limit;
  private long bytesBeforeWindow;
  private int index = -1;
  private long timestamp;
  private int offsetDelta;
  private int keyBytes;
  private long keyEnd;
  private boolean hasValue;

  RecordScanner(Batch batch) {
    hasAppendTime = batch.hasLogAppendTime();
    baseTimestamp = hasAppendTime ? batch.maxTimestamp() : batch.baseTimestamp();
    window = batch.payload();
    decompression = batch.isCompressed() ? new Decompression(batch) : null;
    limit = decompression == null ? window.limit() : 0;
  }

  /** Moves past the next record, which must be there and be well formed. */
  void next() {
    index++;
    int length = readVarint();
    long end = position() + length;
    readByte(); // Its attributes, of which none is defined.
    long timestampDelta = readSigned(MAX_VARLONG_BITS);
    timestamp = hasAppendTime ? baseTimestamp : baseTimestamp + timestampDelta;
    offsetDelta = readVarint();
    keyBytes = skipNullable();
    keyEnd = position();
    hasValue = skipNullable() >= 0;
    int headers = readVarint();
    if (headers < 0) {
      throw malformed("has a negative number of headers");
    }
    for (int i = 0; i < headers; i++) {
      skip(readVarint());
      skipNullable();
    }
    if (position() != end) {
      throw malformed("does not have the " + length + " bytes that it declares");
    }
  }

  long timestamp() {
    return timestamp;
  }

  int offsetDelta() {
    return offsetDelta;
  }

  boolean hasKey() {
    return keyBytes >= 0;
  }

  int keyBytes() {
    return keyBytes;
  }

  /** The {@link #position} just past the key. */
  long keyEnd() {
    return keyEnd;
  }

  boolean hasValue() {
    return hasValue;
  }

  /** How many bytes of plain records have been read. */
  long position() {
    return bytesBeforeWindow + cursor;
  }

  boolean isAtEnd() {
    return cursor == limit && !refill();
  }

  @Override
  public void close() {
    if (decompression != null) {
      decompression.close();
    }
  }

  /** Returns the length of the field, which is -1 for null. */
  private int skipNullable() {
    int length = readVarint();
    if (length != -1) {
      skip(length);
    }
    return length;
  }

  private void skip(int length) {
    if (length < 0) {
      throw malformed("has a field of negative length");
    }
    int left = length;
    while (left > limit - cursor) {
      left -= limit - cursor;
      refillOrFail();
    }
    cursor += left;
  }

  private int readVarint() {
    long value = readSigned(MAX_VARINT_BITS);
    if (value != (int) value) {
      throw malformed("has a number that is too large");
    }
    return (int) value;
  }

  /** Reads a zigzag number of seven bits to the byte. */
  private long readSigned(int maxBits) {
    long zigzag = 0;
    for (int shift = 0; shift < maxBits; shift += 7) {
      byte next = readByte();
      zigzag |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
    throw malformed("has a number that is too long");
  }

  private byte readByte() {
    if (cursor == limit) {
      refillOrFail();
    }
    return window.get(cursor++);
  }

  private void refillOrFail() {
    if (!refill()) {
      throw malformed("runs past the end of the batch");
    }
  }

  private boolean refill() {
    if (decompression == null) {
      return false;
    }
    bytesBeforeWindow += limit;
    window = decompression.next();
    cursor = 0;
    limit = window.limit();
    return limit > 0;
  }

  private PartitionException malformed(String fault) {
    return new PartitionException(INVALID_RECORDS, "Record " + index + " " + fault + ".");
  }
}
