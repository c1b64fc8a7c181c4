package io.flotilla.node.grpc.service;

import com.google.protobuf.ByteString;
import io.flotilla.v1.RecordsProto;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Iterator;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.CloseableIterator;

/** Walks the records of stored batches, and expands no more than one record at a time. */
final class RecordReader implements AutoCloseable {
  private final Iterator<? extends RecordBatch> batches;
  private CloseableIterator<org.apache.kafka.common.record.internal.Record> records =
      CloseableIterator.wrap(Collections.emptyIterator());

  RecordReader(ByteString encoded) {
    batches = MemoryRecords.readableRecords(ByteBuffer.wrap(encoded.toByteArray())).batchIterator();
  }

  boolean hasNext() {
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

  RecordsProto.Record next() {
    return PlainRecords.decode(records.next());
  }

  /** Frees what the codec holds outside the heap. */
  @Override
  public void close() {
    records.close();
    records = CloseableIterator.wrap(Collections.emptyIterator());
  }
}
