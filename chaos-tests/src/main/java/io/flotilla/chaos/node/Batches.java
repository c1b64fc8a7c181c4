package io.flotilla.chaos.node;

import io.flotilla.log.LogException;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.node.launch.Wait;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Reads a replica as a fetch does, but on any node. */
final class Batches {
  private static final int READ_BYTES = 1 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private Batches() {}

  /** Shows each batch, with its bytes, from the one at an offset until one reaches the end. */
  static void forEach(
      ReplicatedLog log, long start, long end, BiConsumer<RecordBatch, ByteBuffer> visitor)
      throws IOException {
    long next = start;
    while (next < end) {
      ByteBuffer bytes = read(log, next);
      int position = 0;
      for (RecordBatch batch : MemoryRecords.readableRecords(bytes).batches()) {
        if (next < end) {
          visitor.accept(batch, bytes.slice(position, batch.sizeInBytes()));
          position += batch.sizeInBytes();
          next = batch.nextOffset();
        }
      }
      if (position == 0) {
        throw new IOException("there is no whole batch at offset " + next);
      }
    }
  }

  /** A follower serves no old records while it is a round of compaction behind its leader. */
  private static Slice awaitSlice(ReplicatedLog log, long offset) {
    long startNanos = System.nanoTime();
    while (true) {
      try {
        return log.read(offset, READ_BYTES, true).join();
      } catch (CompletionException e) {
        boolean mayPass =
            e.getCause() instanceof LogException refusal
                && refusal.reason() == LogException.Reason.UNREADABLE;
        if (!mayPass || System.nanoTime() - startNanos > PATIENCE.toNanos()) {
          throw e;
        }
        Wait.sleep(Duration.ofMillis(10));
      }
    }
  }

  private static ByteBuffer read(ReplicatedLog log, long offset) throws IOException {
    try (Slice slice = awaitSlice(log, offset)) {
      ByteBuffer bytes = ByteBuffer.allocate(slice.size());
      slice.copyTo(bytes);
      return bytes.flip();
    }
  }
}
