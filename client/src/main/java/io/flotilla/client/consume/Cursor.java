package io.flotilla.client.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.flotilla.client.FlotillaException;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.batch.BatchReader;
import io.flotilla.client.link.Messages;
import io.flotilla.v1.CommonProto.PartitionRef;
import io.flotilla.v1.RecordsProto.FetchResponse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the consumer is in one partition, and what it has fetched ahead. */
final class Cursor {
  static final long UNKNOWN = -1;
  private static final long RETRY_PAUSE_NANOS = MILLISECONDS.toNanos(50);

  private record Chunk(BatchReader reader, int bytes, long nextOffset) {}

  final TopicPartition partition;

  /** Empty until it is known. It keeps the position from being used in a newer topic. */
  String topicId;

  boolean paused;

  /** The lookup of its position that is under way. Only that one's answer counts. */
  @Nullable Object lookup;

  private final Deque<Chunk> chunks = new ArrayDeque<>();
  private long position = UNKNOWN;
  private long fetchOffset = UNKNOWN;
  private int bufferedBytes;
  private long retryAtNanos = System.nanoTime();
  private @Nullable FlotillaException failure;

  Cursor(TopicPartition partition, String topicId) {
    this.partition = partition;
    this.topicId = topicId;
  }

  PartitionRef ref() {
    return Messages.refOf(partition, topicId);
  }

  long position() {
    return position;
  }

  long fetchOffset() {
    return fetchOffset;
  }

  int bufferedBytes() {
    return bufferedBytes;
  }

  /** Whether a call may be made for it now. */
  boolean isDue(long nowNanos) {
    return lookup == null && failure == null && nowNanos - retryAtNanos >= 0;
  }

  void moveTo(long offset) {
    position = offset;
    fetchOffset = offset;
    chunks.clear();
    bufferedBytes = 0;
    lookup = null;
    failure = null;
  }

  void fetched(FetchResponse.Part part) {
    if (!part.getEncoded().isEmpty()) {
      chunks.add(
          new Chunk(
              new BatchReader(partition, part.getEncoded()),
              part.getEncoded().size(),
              part.getNextOffset()));
      bufferedBytes += part.getEncoded().size();
      fetchOffset = part.getNextOffset();
    }
  }

  void backOff() {
    retryAtNanos = System.nanoTime() + RETRY_PAUSE_NANOS;
  }

  void fail(FlotillaException cause) {
    failure = cause;
    backOff();
  }

  /** A failure, once the records before it have been taken. After that the cursor tries again. */
  @Nullable FlotillaException takeFailure() {
    FlotillaException due = chunks.isEmpty() && !paused ? failure : null;
    if (due != null) {
      failure = null;
    }
    return due;
  }

  /** Adds fetched records to the list, until that has the given size. */
  void drainTo(List<StoredRecord> records, int maxRecords) {
    try {
      while (records.size() < maxRecords && !chunks.isEmpty()) {
        Chunk chunk = chunks.getFirst();
        StoredRecord record = chunk.reader().next();
        if (record != null && record.offset() >= position) {
          records.add(record);
          position = record.offset() + 1;
        }
        if (chunk.reader().isAtEnd()) {
          chunks.removeFirst();
          bufferedBytes -= chunk.bytes();
          position = Math.max(position, chunk.nextOffset());
        }
      }
    } catch (FlotillaException damage) {
      moveTo(position);
      fail(damage);
    } catch (RuntimeException | Error fault) {
      // Such as a codec that cannot be loaded. The reader has moved past the batch.
      moveTo(position);
      throw fault;
    }
  }
}
