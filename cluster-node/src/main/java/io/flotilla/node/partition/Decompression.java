package io.flotilla.node.partition;

import static io.flotilla.node.partition.PartitionException.Reason.BATCH_TOO_LARGE;
import static io.flotilla.node.partition.PartitionException.Reason.INVALID_RECORDS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.ByteUtils;

/** Streams the records of a compressed batch, and refuses one that expands past the limit. */
final class Decompression implements AutoCloseable {
  /** The most that the records of one batch may take once they are decompressed. */
  static final int MAX_EXPANDED_BYTES = 64 << 20;

  private static final int WINDOW_BYTES = 16 << 10;
  private static final long SNAPPY_STREAM_MAGIC = 0x82534e4150505900L;
  private static final int SNAPPY_STREAM_HEADER_BYTES = 16;
  private static final ThreadLocal<BufferSupplier> BUFFERS =
      ThreadLocal.withInitial(BufferSupplier::create);

  private final BufferSupplier buffers = BUFFERS.get();
  private final InputStream stream;
  private final ByteBuffer window;
  private long expandedBytes;

  Decompression(Batch batch) {
    try {
      CompressionType codec = CompressionType.forId(batch.codecId());
      if (codec == CompressionType.SNAPPY) {
        checkSnappyBlocks(batch.payload());
      }
      stream = Compression.of(codec).build().wrapForInput(batch.payload(), Batch.FORMAT, buffers);
    } catch (RuntimeException e) {
      throw refusal(e);
    }
    window = buffers.get(WINDOW_BYTES);
  }

  /** The next decompressed bytes, in place of the last ones; none at the end. */
  ByteBuffer next() {
    try {
      int length = stream.readNBytes(window.array(), window.arrayOffset(), WINDOW_BYTES);
      expandedBytes += length;
      checkExpandedSize(expandedBytes);
      return window.clear().limit(length);
    } catch (IOException | RuntimeException e) {
      throw refusal(e);
    }
  }

  @Override
  public void close() {
    buffers.release(window);
    try {
      stream.close();
    } catch (IOException e) {
      throw refusal(e);
    }
  }

  /**
   * Snappy's reader allocates whatever a block claims before it reads the block, so the claims are
   * checked first. Java clients send a stream of blocks, and librdkafka one bare block.
   */
  private static void checkSnappyBlocks(ByteBuffer payload) {
    if (!startsSnappyStream(payload)) {
      checkSnappyBlock(payload);
      return;
    }
    while (payload.hasRemaining()) {
      if (startsSnappyStream(payload)) {
        payload.position(payload.position() + SNAPPY_STREAM_HEADER_BYTES);
      } else {
        int length = payload.getInt();
        checkSnappyBlock(payload.slice(payload.position(), length));
        payload.position(payload.position() + length);
      }
    }
  }

  private static boolean startsSnappyStream(ByteBuffer payload) {
    return payload.remaining() >= SNAPPY_STREAM_HEADER_BYTES
        && payload.getLong(payload.position()) == SNAPPY_STREAM_MAGIC;
  }

  private static void checkSnappyBlock(ByteBuffer block) {
    checkExpandedSize(Integer.toUnsignedLong(ByteUtils.readUnsignedVarint(block)));
  }

  private static void checkExpandedSize(long bytes) {
    if (bytes > MAX_EXPANDED_BYTES) {
      throw new PartitionException(
          BATCH_TOO_LARGE, "The batch expands to more than " + MAX_EXPANDED_BYTES + " bytes.");
    }
  }

  /** Each codec has exceptions of its own for bytes that it cannot read. */
  private static PartitionException refusal(Exception cause) {
    return cause instanceof PartitionException refusal
        ? refusal
        : new PartitionException(INVALID_RECORDS, "The batch cannot be decompressed: " + cause);
  }
}
