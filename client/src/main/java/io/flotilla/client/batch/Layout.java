package io.flotilla.client.batch;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Where the fields of a batch's header are. */
final class Layout {
  static final int BASE_OFFSET = 0;
  static final int LENGTH = 8;
  static final int LEADER_EPOCH = 12;
  static final int MAGIC = 16;
  static final int CRC = 17;
  static final int ATTRIBUTES = 21;
  static final int LAST_OFFSET_DELTA = 23;
  static final int BASE_TIMESTAMP = 27;
  static final int MAX_TIMESTAMP = 35;
  static final int PRODUCER_ID = 43;
  static final int PRODUCER_EPOCH = 51;
  static final int BASE_SEQUENCE = 53;
  static final int RECORD_COUNT = 57;
  static final int HEADER_BYTES = 61;

  static final byte FORMAT = 2;
  static final int CODEC_BITS = 0x07;
  static final int APPEND_TIME_BIT = 0x08;
  static final int CONTROL_BIT = 0x20;

  private Layout() {}

  /** The checksum of the batch that fills the buffer, which it uses up. */
  static int checksum(ByteBuffer batch) {
    CRC32C crc = new CRC32C();
    crc.update(batch.position(ATTRIBUTES));
    return (int) crc.getValue();
  }
}
