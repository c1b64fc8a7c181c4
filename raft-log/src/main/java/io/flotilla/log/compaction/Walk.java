package io.flotilla.log.compaction;

import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.segment.Outline;
import io.flotilla.log.segment.SegmentReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads the batches of one closed segment, a few at a time. */
final class Walk {
  private static final int BYTES_PER_STEP = 256 << 10;

  /** Takes one batch, whose bytes are valid only during the call. */
  interface Visitor {
    void visit(BatchHeader header, ByteBuffer batch) throws IOException;
  }

  private final SegmentReader reader;
  private final Outline segment;
  private long nextIndex;

  Walk(SegmentReader reader, Outline segment) {
    this.reader = reader;
    this.segment = segment;
    this.nextIndex = segment.baseIndex();
  }

  Outline segment() {
    return segment;
  }

  boolean isDone() {
    return nextIndex > segment.lastIndex();
  }

  /** The walk ends at once if the segment is gone. */
  void step(Visitor visitor) throws IOException {
    List<Entry> entries = reader.entries(nextIndex, BYTES_PER_STEP);
    try {
      for (Entry entry : entries) {
        int position = entry.payload().readerIndex();
        for (BatchHeader header : entry.batches()) {
          visitor.visit(header, entry.payload().nioBuffer(position, header.size()));
          position += header.size();
        }
      }
    } finally {
      entries.forEach(Entry::release);
    }
    nextIndex = entries.isEmpty() ? segment.lastIndex() + 1 : nextIndex + entries.size();
  }
}
