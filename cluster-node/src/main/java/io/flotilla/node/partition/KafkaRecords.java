package io.flotilla.node.partition;

import io.flotilla.log.RecordFormat;
import java.nio.ByteBuffer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's record format, for compaction. Plain records are read where they lie, and a compressed
 * batch is expanded first. A record's offset and timestamp are relative to its batch's header, so
 * the records that stay are copied unchanged. The records of a control batch are not shown, and so
 * all stay.
 */
public final class KafkaRecords implements RecordFormat {
  @Override
  public boolean allMatch(ByteBuffer bytes, RecordTest test) {
    Batch batch = new Batch(bytes.slice());
    if (batch.isControl()) {
      return true;
    }
    try (PlainRecords records = new PlainRecords(batch)) {
      for (int i = 0; i < batch.recordCount(); i++) {
        if (!records.nextPasses(test)) {
          return false;
        }
      }
      return true;
    }
  }

  @Override
  public ByteBuffer filter(ByteBuffer bytes, RecordTest keep) {
    Batch batch = new Batch(bytes.slice());
    if (batch.isControl()) {
      return bytes;
    }
    try (PlainRecords records = new PlainRecords(batch)) {
      ByteRanges kept = new ByteRanges();
      int count = 0;
      long maxTimestamp = Batch.NO_TIMESTAMP;
      for (int i = 0; i < batch.recordCount(); i++) {
        int start = records.position();
        if (records.nextPasses(keep)) {
          kept.add(start, records.position());
          count++;
          maxTimestamp = Math.max(maxTimestamp, records.scanner.timestamp());
        }
      }
      if (count == batch.recordCount()) {
        return bytes;
      }
      // As in Kafka, an empty batch has no codec: some clients cannot expand nothing.
      CompressionType codec =
          count == 0 ? CompressionType.NONE : CompressionType.forId(batch.codecId());
      try (BatchWriter writer = new BatchWriter(batch, Compression.of(codec).build())) {
        kept.forEachIn(records.payload, writer::write);
        return writer.finish(count, maxTimestamp).bytes();
      }
    }
  }

  /** The records of one batch, in one buffer. */
  private static final class PlainRecords implements AutoCloseable {
    private final long baseOffset;
    private final ByteBuffer payload;
    private final ByteBuffer keyView;
    private final RecordScanner scanner;

    PlainRecords(Batch stored) {
      Batch plain =
          stored.isCompressed()
              ? BatchWriter.recompress(stored, Compression.NONE, Integer.MAX_VALUE)
              : stored;
      baseOffset = plain.baseOffset();
      payload = plain.payload();
      keyView = plain.payload();
      scanner = new RecordScanner(plain);
    }

    boolean nextPasses(RecordTest test) {
      scanner.next();
      return test.test(baseOffset + scanner.offsetDelta(), key(), !scanner.hasValue());
    }

    int position() {
      return (int) scanner.position();
    }

    private @Nullable ByteBuffer key() {
      int end = (int) scanner.keyEnd();
      return scanner.hasKey() ? keyView.limit(end).position(end - scanner.keyBytes()) : null;
    }

    @Override
    public void close() {
      scanner.close();
    }
  }
}
