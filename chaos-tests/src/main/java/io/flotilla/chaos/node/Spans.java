package io.flotilla.chaos.node;

import static java.util.stream.Collectors.joining;

import io.flotilla.chaos.history.Event.Span;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Digests of a replica's bytes. Equal logs give equal spans, however their files are cut. */
public final class Spans {
  private static final int RECORDS_PER_SPAN = 1_000;
  private static final int READ_BYTES = 1 << 20;

  private Spans() {}

  /** Reads all that is committed. A span ends with the batch that makes it long enough. */
  static List<Span> of(ReplicatedLog log) throws IOException {
    List<Span> spans = new ArrayList<>();
    CRC32C digest = new CRC32C();
    long end = log.committedOffset();
    long spanStart = log.startOffset();
    long next = spanStart;
    while (next < end) {
      ByteBuffer bytes = read(log, next);
      int position = 0;
      for (RecordBatch batch : MemoryRecords.readableRecords(bytes).batches()) {
        digest.update(bytes.slice(position, batch.sizeInBytes()));
        position += batch.sizeInBytes();
        next = batch.nextOffset();
        if (next - spanStart >= RECORDS_PER_SPAN || next >= end) {
          spans.add(new Span(spanStart, Math.toIntExact(next - spanStart), digest.getValue()));
          digest.reset();
          spanStart = next;
        }
      }
      if (position == 0) {
        throw new IOException("there is no whole batch at offset " + next);
      }
    }
    return spans;
  }

  private static ByteBuffer read(ReplicatedLog log, long offset) throws IOException {
    try (Slice slice = log.read(offset, READ_BYTES, true).join()) {
      ByteBuffer bytes = ByteBuffer.allocate(slice.size());
      slice.copyTo(bytes);
      return bytes.flip();
    }
  }

  static String format(List<Span> spans) {
    return spans.stream()
        .map(span -> span.offset() + ":" + span.count() + ":" + span.digest())
        .collect(joining(" "));
  }

  /** The spans in the answer to an order for a digest. */
  public static List<Span> parse(String answer) {
    return Stream.of(answer.split(" ", -1))
        .filter(span -> !span.isEmpty())
        .map(span -> Stream.of(span.split(":", -1)).mapToLong(Long::parseLong).toArray())
        .map(parts -> new Span(parts[0], Math.toIntExact(parts[1]), parts[2]))
        .toList();
  }
}
