package io.flotilla.node.coordinator.shard;

import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.node.coordinator.EventFormat;
import io.flotilla.node.coordinator.StateMachine;
import io.flotilla.node.partition.LedPartition;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies a partition's records to a new machine. A leader that serves has all that its
 * predecessors committed, and nothing is appended meanwhile. Owned by the coordinator's thread.
 */
final class Loader<E> {
  private static final Logger LOG = LoggerFactory.getLogger(Loader.class);

  /** Small enough that the thread's other shards hardly wait. */
  private static final int READ_BYTES = 256 << 10;

  private static final Duration RETRY_DELAY = Duration.ofMillis(20);

  private final Surroundings node;
  private final LedPartition partition;
  private final EventFormat<E> format;
  private final StateMachine<E> machine;
  private long nextOffset;
  private long imageOffset;

  Loader(
      Surroundings node, LedPartition partition, EventFormat<E> format, StateMachine<E> machine) {
    this.node = node;
    this.partition = partition;
    this.format = format;
    this.machine = machine;
  }

  /** Runs the task at the end, unless the leadership is lost first. */
  void start(Runnable whenLoaded) {
    if (!partition.isStillLed()) {
      return;
    }
    ReplicatedLog log = partition.log();
    nextOffset = Math.max(nextOffset, log.startOffset());
    if (nextOffset < log.committedOffset()) {
      node.thread()
          .after(
              log.read(nextOffset, READ_BYTES, true),
              slice -> take(slice, whenLoaded),
              underRepairOrCompaction -> retry(whenLoaded));
    } else if (node.cluster().image().endOffset() < imageOffset) {
      retry(whenLoaded);
    } else {
      whenLoaded.run();
    }
  }

  private void retry(Runnable whenLoaded) {
    node.thread().schedule(RETRY_DELAY, () -> start(whenLoaded));
  }

  /** A read error may be a directory's, which ends the leadership and not the node. */
  private void take(Slice slice, Runnable whenLoaded) {
    ByteBuffer bytes = ByteBuffer.allocate(slice.size());
    try (slice) {
      slice.copyTo(bytes);
      nextOffset = slice.nextOffset();
    } catch (IOException e) {
      LOG.debug("Topic {} cannot be read", partition.topic().name(), e);
      retry(whenLoaded);
      return;
    }
    apply(bytes.flip());
    start(whenLoaded);
  }

  private void apply(ByteBuffer batches) {
    for (Record record : MemoryRecords.readableRecords(batches).records()) {
      if (ImageMark.hasKey(record.key())) {
        imageOffset = ImageMark.read(record.value());
      } else {
        machine.apply(format.read(record.key(), record.value()));
      }
    }
  }
}
