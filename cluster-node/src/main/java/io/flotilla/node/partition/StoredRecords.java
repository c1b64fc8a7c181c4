package io.flotilla.node.partition;

import io.flotilla.log.LogException;
import io.flotilla.log.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.ByteUtils;

/**
 * Walks the records of stored batches, and expands no more than one record at a time. Control
 * records are passed over.
 */
public final class StoredRecords implements AutoCloseable {
  private final ByteBuffer laterBatches;
  private Batch batch = new Batch(ByteBuffer.allocate(0));
  private InputStream records = InputStream.nullInputStream();
  private int recordsLeft;

  /** Takes whole batches. */
  public StoredRecords(ByteBuffer encoded) {
    laterBatches = encoded.slice();
  }

  /** Copies a slice to the heap, which may wait for the disk. */
  public static ByteBuffer bytesOf(Slice slice) {
    try {
      ByteBuffer bytes = ByteBuffer.allocate(slice.size());
      slice.copyTo(bytes);
      return bytes.flip();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  public boolean hasNext() {
    while (recordsLeft == 0) {
      close();
      if (!laterBatches.hasRemaining()) {
        return false;
      }
      openNextBatch();
    }
    return true;
  }

  /** Call it only after {@link #hasNext}. */
  public StoredRecord next() {
    try {
      ByteBuffer bytes = ByteBuffer.allocate(ByteUtils.readVarint(records));
      Utils.readFully(records, bytes);
      recordsLeft--;
      return StoredRecord.of(batch, bytes.flip());
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Frees what the codec holds outside the heap. */
  @Override
  public void close() {
    try {
      records.close();
    } catch (IOException e) {
      throw unreadable(e);
    }
    records = InputStream.nullInputStream();
    recordsLeft = 0;
  }

  private void openNextBatch() {
    int size = Math.toIntExact(new Batch(laterBatches.slice()).declaredBytes());
    batch = new Batch(laterBatches.slice(laterBatches.position(), size));
    laterBatches.position(laterBatches.position() + size);
    if (!batch.isControl() && batch.recordCount() > 0) {
      records =
          Compression.of(CompressionType.forId(batch.codecId()))
              .build()
              .wrapForInput(batch.payload(), Batch.FORMAT, BufferSupplier.NO_CACHING);
      recordsLeft = batch.recordCount();
    }
  }

  private static LogException unreadable(IOException cause) {
    return new LogException(LogException.Reason.UNREADABLE, "The log cannot be read: " + cause);
  }
}
