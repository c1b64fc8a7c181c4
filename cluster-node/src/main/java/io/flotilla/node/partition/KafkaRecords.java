package io.flotilla.node.partition;

import io.flotilla.log.RecordFormat;
import java.nio.ByteBuffer;

/** Kafka's record format, for compaction. */
public final class KafkaRecords implements RecordFormat {
  @Override
  public boolean allMatch(ByteBuffer batch, RecordTest test) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ByteBuffer filter(ByteBuffer batch, RecordTest keep) {
    throw new UnsupportedOperationException();
  }
}
