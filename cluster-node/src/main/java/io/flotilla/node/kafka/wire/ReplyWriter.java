package io.flotilla.node.kafka.wire;

import io.flotilla.log.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.MessageSizeAccumulator;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.record.internal.BaseRecords;

/**
 * Encodes one reply and queues it on a channel. Records go by {@code sendfile}, except that small
 * slices are copied while memory is plentiful: a packet for each would cost more than the copy.
 */
final class ReplyWriter extends ByteBufferAccessor {
  private static final int MAX_COPIED_SLICE_BYTES = 32 << 10;

  /** Records that belong at a position of the encoded fields. */
  private record Insert(int position, SliceRecords records) {}

  private final List<Insert> inserts = new ArrayList<>();

  private ReplyWriter(ByteBuffer target) {
    super(target);
  }

  /** Queues the reply without flushing it, and adds its memory to the claim. */
  static ChannelFuture write(
      Channel channel, Request request, ApiMessage reply, Budget.Claim claim) {
    short version = request.replyVersion();
    short headerVersion = request.api().responseHeaderVersion(version);
    ResponseHeaderData header = new ResponseHeaderData().setCorrelationId(request.correlationId());
    ObjectSerializationCache cache = new ObjectSerializationCache();
    MessageSizeAccumulator size = new MessageSizeAccumulator();
    header.addSize(size, cache, headerVersion);
    reply.addSize(size, cache, version);

    int fieldBytes = Integer.BYTES + size.sizeExcludingZeroCopy();
    claim.grow(fieldBytes);
    ByteBuf fields = channel.alloc().directBuffer(fieldBytes, fieldBytes).writerIndex(fieldBytes);
    try {
      ReplyWriter writer = new ReplyWriter(fields.nioBuffer());
      writer.writeInt(size.totalSize());
      header.write(writer, cache, headerVersion);
      reply.write(writer, cache, version);
      writer.writeThroughLastSlice(channel, fields, claim);
      return channel.write(fields.retain());
    } finally {
      fields.release();
    }
  }

  @Override
  public void writeRecords(BaseRecords records) {
    if (records.sizeInBytes() > 0) {
      inserts.add(new Insert(buffer().position(), (SliceRecords) records));
    }
  }

  private void writeThroughLastSlice(Channel channel, ByteBuf fields, Budget.Claim claim) {
    for (Insert insert : inserts) {
      ByteBuf before = fields.readRetainedSlice(insert.position() - fields.readerIndex());
      channel.write(before, channel.voidPromise());
      Slice slice = insert.records().take();
      boolean copied = slice.size() <= MAX_COPIED_SLICE_BYTES && claim.growIfPlenty(slice.size());
      channel.write(copied ? copy(channel, slice) : new SliceRegion(slice), channel.voidPromise());
    }
  }

  private static ByteBuf copy(Channel channel, Slice slice) {
    try (slice) {
      ByteBuf copy = channel.alloc().directBuffer(slice.size()).writerIndex(slice.size());
      try {
        slice.copyTo(copy.nioBuffer());
        return copy.retain();
      } finally {
        copy.release();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
