package io.flotilla.node.partition;

import static io.flotilla.node.partition.PartitionException.Reason.BATCH_TOO_LARGE;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;

/** Builds a batch on the heap, from another's header and from records that are already encoded. */
final class BatchWriter implements AutoCloseable {
  private static final int COPY_BYTES = 16 << 10;

  private final Compression compression;
  private final ByteBufferOutputStream bytes;
  private final OutputStream records;
  private boolean closed;

  BatchWriter(Batch model, Compression compression) {
    this.compression = compression;
    bytes = new ByteBufferOutputStream(model.size());
    bytes.write(model.header());
    records = compression.wrapForOutput(bytes, Batch.FORMAT);
  }

  /**
   * The same batch in another codec.
   *
   * @throws PartitionException as soon as it has more than {@code maxBytes}
   */
  static Batch recompress(Batch batch, Compression target, int maxBytes) {
    try (BatchWriter writer = new BatchWriter(batch, target)) {
      if (batch.isCompressed()) {
        try (Decompression source = new Decompression(batch)) {
          for (ByteBuffer part = source.next(); part.hasRemaining(); part = source.next()) {
            writer.write(part);
            writer.checkSize(maxBytes);
          }
        }
      } else {
        writer.write(batch.payload());
      }
      Batch result = writer.finish(batch.recordCount(), batch.maxTimestamp());
      writer.checkSize(maxBytes);
      return result;
    }
  }

  /** Takes the remaining bytes of a buffer. */
  void write(ByteBuffer encoded) {
    if (bytes.remaining() < COPY_BYTES) {
      // By itself the stream grows by a tenth, and so copies a large batch ten times over.
      bytes.ensureRemaining(bytes.position() / 2);
    }
    try {
      if (encoded.hasArray()) {
        records.write(
            encoded.array(), encoded.arrayOffset() + encoded.position(), encoded.remaining());
        return;
      }
      byte[] part = new byte[Math.min(COPY_BYTES, encoded.remaining())];
      while (encoded.hasRemaining()) {
        int length = Math.min(part.length, encoded.remaining());
        encoded.get(part, 0, length);
        records.write(part, 0, length);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Batch finish(int recordCount, long maxTimestamp) {
    close();
    Batch batch = new Batch(bytes.buffer().duplicate().flip());
    batch.describeRecords(compression.type().id, recordCount, maxTimestamp);
    return batch;
  }

  /** Frees what the codec holds outside the heap. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      try {
        records.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void checkSize(int maxBytes) {
    if (bytes.position() > maxBytes) {
      throw new PartitionException(
          BATCH_TOO_LARGE,
          "With the topic's compression.type, the batch has more than max.message.bytes, which is %d."
              .formatted(maxBytes));
    }
  }
}
