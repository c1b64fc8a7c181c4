package io.flotilla.node.partition;

import io.flotilla.log.LogException;
import io.flotilla.log.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Iterator;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.CloseableIterator;

/**
 * Walks the records of stored batches, and expands no more than one record at a time. Control
 * records are passed over.
 */
public final class StoredRecords implements AutoCloseable {
  private final Iterator<? extends RecordBatch> batches;
  private CloseableIterator<Record> records = CloseableIterator.wrap(Collections.emptyIterator());

  public StoredRecords(ByteBuffer encoded) {
    batches = MemoryRecords.readableRecords(encoded).batchIterator();
  }

  /** Copies a slice to the heap, which may wait for the disk. */
  public static ByteBuffer bytesOf(Slice slice) {
    try {
      ByteBuffer bytes = ByteBuffer.allocate(slice.size());
      slice.copyTo(bytes);
      return bytes.flip();
    } catch (IOException e) {
      throw new LogException(LogException.Reason.UNREADABLE, "The log cannot be read: " + e);
    }
  }

  public boolean hasNext() {
    while (!records.hasNext()) {
      close();
      if (!batches.hasNext()) {
        return false;
      }
      RecordBatch batch = batches.next();
      if (!batch.isControlBatch()) {
        records = batch.streamingIterator(BufferSupplier.NO_CACHING);
      }
    }
    return true;
  }

  public Record next() {
    return records.next();
  }

  /** Frees what the codec holds outside the heap. */
  @Override
  public void close() {
    records.close();
    records = CloseableIterator.wrap(Collections.emptyIterator());
  }
}
