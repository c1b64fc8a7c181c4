package io.flotilla.node.kafka.wire;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;

/**
 * Feeds a frame to Kafka's decoders, and counts what they take from it. A few bytes on the wire
 * become an object on the heap, so a frame's size alone does not bound what decoding it costs.
 */
final class FieldReader extends ByteBufferAccessor {
  /** Kafka's keyed collections take quadratic time over names that repeat. */
  private static final int MAX_NAMES = 10_000;

  private final ByteBuf frame;
  private final int maxFields;
  private final IdentityHashMap<BaseRecords, ByteBuf> records = new IdentityHashMap<>(2);
  private int fields;
  private int names;

  FieldReader(ByteBuf frame, int maxFields) {
    super(frame.nioBuffer());
    this.frame = frame;
    this.maxFields = maxFields;
  }

  int fields() {
    return fields;
  }

  /** The part of the frame behind a records field that this reader gave out. */
  ByteBuf bytesOf(BaseRecords field) {
    return requireNonNull(records.get(field));
  }

  @Override
  public MemoryRecords readRecords(int length) {
    ByteBuf bytes = frame.slice(frame.readerIndex() + buffer().position(), length);
    ByteBuffer view = readByteBuffer(length);
    MemoryRecords field = MemoryRecords.readableRecords(view);
    records.put(field, bytes);
    return field;
  }

  @Override
  public String readString(int length) {
    countName();
    return super.readString(length);
  }

  @Override
  public Uuid readUuid() {
    Uuid id = super.readUuid();
    countName();
    return id;
  }

  @Override
  public short readShort() {
    countField();
    return super.readShort();
  }

  @Override
  public int readInt() {
    countField();
    return super.readInt();
  }

  @Override
  public int readUnsignedVarint() {
    countField();
    return super.readUnsignedVarint();
  }

  private void countField() {
    if (++fields > maxFields) {
      throw new BadRequestException("its request has more than " + maxFields + " fields");
    }
  }

  private void countName() {
    if (++names > MAX_NAMES) {
      throw new BadRequestException("its request has more than " + MAX_NAMES + " names and ids");
    }
  }
}
