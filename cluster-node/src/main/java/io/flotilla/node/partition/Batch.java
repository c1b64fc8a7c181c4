package io.flotilla.node.partition;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** A view of one record batch of format 2, which fills a buffer from index 0. */
final class Batch {
  static final int HEADER_BYTES = 61;
  static final byte FORMAT = 2;
  static final long NO_TIMESTAMP = -1;

  private static final int LENGTH = 8;
  private static final int LEADER_EPOCH = 12;
  private static final int MAGIC = 16;
  private static final int CRC = 17;
  private static final int ATTRIBUTES = 21;
  private static final int LAST_OFFSET_DELTA = 23;
  private static final int BASE_TIMESTAMP = 27;
  private static final int MAX_TIMESTAMP = 35;
  private static final int PRODUCER_ID = 43;
  private static final int PRODUCER_EPOCH = 51;
  private static final int BASE_SEQUENCE = 53;
  private static final int RECORD_COUNT = 57;

  private static final int CODEC_BITS = 0x07;
  private static final int LOG_APPEND_TIME_BIT = 0x08;
  private static final int TRANSACTIONAL_BIT = 0x10;
  private static final int CONTROL_BIT = 0x20;

  private final ByteBuffer bytes;

  Batch(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  ByteBuffer bytes() {
    return bytes;
  }

  int size() {
    return bytes.limit();
  }

  long baseOffset() {
    return bytes.getLong(0);
  }

  /** The size of the whole batch, according to its header. */
  long declaredBytes() {
    return (long) LEADER_EPOCH + bytes.getInt(LENGTH);
  }

  int leaderEpoch() {
    return bytes.getInt(LEADER_EPOCH);
  }

  /** Whether the bytes are of an older format, whose messages may be shorter than a header. */
  boolean isOfAnotherFormat() {
    return bytes.limit() > MAGIC && bytes.get(MAGIC) != FORMAT;
  }

  int codecId() {
    return attributes() & CODEC_BITS;
  }

  /** Safe to ask of bytes that are too short for a batch. */
  boolean isCompressed() {
    return size() >= HEADER_BYTES && codecId() != 0;
  }

  boolean hasLogAppendTime() {
    return (attributes() & LOG_APPEND_TIME_BIT) != 0;
  }

  boolean isTransactional() {
    return (attributes() & TRANSACTIONAL_BIT) != 0;
  }

  boolean isControl() {
    return (attributes() & CONTROL_BIT) != 0;
  }

  int lastOffsetDelta() {
    return bytes.getInt(LAST_OFFSET_DELTA);
  }

  long baseTimestamp() {
    return bytes.getLong(BASE_TIMESTAMP);
  }

  long maxTimestamp() {
    return bytes.getLong(MAX_TIMESTAMP);
  }

  long producerId() {
    return bytes.getLong(PRODUCER_ID);
  }

  short producerEpoch() {
    return bytes.getShort(PRODUCER_EPOCH);
  }

  int baseSequence() {
    return bytes.getInt(BASE_SEQUENCE);
  }

  int recordCount() {
    return bytes.getInt(RECORD_COUNT);
  }

  ByteBuffer header() {
    return bytes.slice(0, HEADER_BYTES);
  }

  /** The records, as compressed as they came. */
  ByteBuffer payload() {
    return bytes.slice(HEADER_BYTES, bytes.limit() - HEADER_BYTES);
  }

  boolean matchesChecksum() {
    return bytes.getInt(CRC) == checksum();
  }

  /** Sets the highest timestamp, and the checksum that covers it. */
  void setMaxTimestamp(long maxTimestamp) {
    bytes.putLong(MAX_TIMESTAMP, maxTimestamp);
    bytes.putInt(CRC, checksum());
  }

  /** Gives every record this timestamp, in place of its own (KIP-32). */
  void stampAppendTime(long nowMillis) {
    bytes.putShort(ATTRIBUTES, (short) (attributes() | LOG_APPEND_TIME_BIT));
    setMaxTimestamp(nowMillis);
  }

  /** Makes a header that was copied from another batch fit the records that now follow it. */
  void describeRecords(int codecId, int recordCount, long maxTimestamp) {
    bytes.putInt(LENGTH, size() - LEADER_EPOCH);
    bytes.putShort(ATTRIBUTES, (short) ((attributes() & ~CODEC_BITS) | codecId));
    bytes.putInt(RECORD_COUNT, recordCount);
    setMaxTimestamp(maxTimestamp);
  }

  private short attributes() {
    return bytes.getShort(ATTRIBUTES);
  }

  private int checksum() {
    CRC32C crc = new CRC32C();
    crc.update(bytes.slice(ATTRIBUTES, bytes.limit() - ATTRIBUTES));
    return (int) crc.getValue();
  }
}
