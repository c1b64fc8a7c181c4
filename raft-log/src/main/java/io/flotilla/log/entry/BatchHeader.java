package io.flotilla.log.entry;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What the log needs to know of a record batch in Kafka's format 2. It never looks at the records.
 *
 * @param size the whole batch, in bytes
 */
public record BatchHeader(
    long baseOffset,
    int size,
    int leaderEpoch,
    int lastOffsetDelta,
    long maxTimestamp,
    long producerId,
    short producerEpoch,
    int baseSequence) {
  public static final int BYTES = 61;

  private static final int LENGTH = 8;
  private static final int LEADER_EPOCH = 12;
  private static final int MAGIC = 16;
  private static final int LAST_OFFSET_DELTA = 23;
  private static final int MAX_TIMESTAMP = 35;
  private static final int PRODUCER_ID = 43;
  private static final int PRODUCER_EPOCH = 51;
  private static final int BASE_SEQUENCE = 53;
  private static final int RECORD_COUNT = 57;

  public static BatchHeader at(ByteBuf bytes, int position) {
    return new BatchHeader(
        bytes.getLong(position),
        LEADER_EPOCH + bytes.getInt(position + LENGTH),
        bytes.getInt(position + LEADER_EPOCH),
        bytes.getInt(position + LAST_OFFSET_DELTA),
        bytes.getLong(position + MAX_TIMESTAMP),
        bytes.getLong(position + PRODUCER_ID),
        bytes.getShort(position + PRODUCER_EPOCH),
        bytes.getInt(position + BASE_SEQUENCE));
  }

  /** The headers of the batches that fill a buffer. */
  public static List<BatchHeader> allOf(ByteBuf batches) {
    List<BatchHeader> headers = new ArrayList<>();
    int position = batches.readerIndex();
    while (position < batches.writerIndex()) {
      BatchHeader header = at(batches, position);
      headers.add(header);
      position += header.size;
    }
    return headers;
  }

  /** Whether a buffer holds exactly one batch, of at least one offset. */
  public static boolean isOneBatch(ByteBuf bytes) {
    int start = bytes.readerIndex();
    return bytes.readableBytes() >= BYTES
        && bytes.getByte(start + MAGIC) == 2
        && LEADER_EPOCH + bytes.getInt(start + LENGTH) == bytes.readableBytes()
        && bytes.getInt(start + LAST_OFFSET_DELTA) >= 0;
  }

  /** Whether compaction has left any records in the batch at a buffer's position. */
  public static boolean hasRecords(ByteBuffer batch) {
    return batch.getInt(batch.position() + RECORD_COUNT) > 0;
  }

  /** Gives a batch its place in a log. The batch's own CRC covers neither field. */
  public static void stamp(ByteBuf bytes, int position, long baseOffset, int leaderEpoch) {
    bytes.setLong(position, baseOffset).setInt(position + LEADER_EPOCH, leaderEpoch);
  }

  /** The header as {@link #stamp} would leave it. */
  public BatchHeader stamped(long offset, int epoch) {
    return new BatchHeader(
        offset,
        size,
        epoch,
        lastOffsetDelta,
        maxTimestamp,
        producerId,
        producerEpoch,
        baseSequence);
  }

  /** The offset after the last record. */
  public long endOffset() {
    return baseOffset + lastOffsetDelta + 1;
  }

  public boolean isIdempotent() {
    return producerId >= 0;
  }

  /** Sequence numbers wrap from the largest int to zero. */
  public int lastSequence() {
    return (baseSequence + lastOffsetDelta) & Integer.MAX_VALUE;
  }
}
