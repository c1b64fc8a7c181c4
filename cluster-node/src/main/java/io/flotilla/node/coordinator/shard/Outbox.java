package io.flotilla.node.coordinator.shard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.log.LogException;
import io.flotilla.node.coordinator.CoordinatorException;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.partition.LedPartition;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a shard's records in order. One batch is under way at a time, and all that is decided
 * meanwhile goes into the next. A batch that fails is written again until the leadership ends: the
 * machine has applied it, and storing it twice changes nothing. Owned by the coordinator's thread.
 */
final class Outbox {
  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);

  /** A batch of this size takes no further step's records. */
  private static final int FULL_BYTES = 1 << 20;

  /** One step's records are stored together or not at all, up to this size. */
  private static final int ATOMIC_BYTES = 24 << 20;

  private static final int MAX_BATCHES = 16;
  private static final int RECORD_OVERHEAD_BYTES = 32;
  private static final Duration RETRY_DELAY = Duration.ofMillis(100);

  private static final class Batch {
    final List<SimpleRecord> records = new ArrayList<>();
    final List<Runnable> replies = new ArrayList<>();
    int bytes;
    final long startNanos = System.nanoTime();
    boolean sealed;
  }

  private final Surroundings node;
  private final LedPartition partition;
  private final Duration timeout;
  private final Consumer<CoordinatorException> onFailure;
  private final Deque<Batch> batches = new ArrayDeque<>();
  private @Nullable CoordinatorException failure;

  Outbox(
      Surroundings node,
      LedPartition partition,
      Duration timeout,
      Consumer<CoordinatorException> onFailure) {
    this.node = node;
    this.partition = partition;
    this.timeout = timeout;
    this.onFailure = onFailure;
  }

  /** Why the machine should take no step now, if there is a reason. */
  @Nullable CoordinatorException obstacle() {
    return failure == null && batches.size() >= MAX_BATCHES
        ? new CoordinatorException(
            CoordinatorException.Reason.BUSY, "The coordinator's writes are behind.")
        : failure;
  }

  /** How long the oldest record that is not durable has waited, and the replies behind it. */
  long delayMillis() {
    return batches.isEmpty()
        ? 0
        : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - batches.getFirst().startNanos);
  }

  void add(List<SimpleRecord> records) {
    if (batches.isEmpty()) {
      // Behind the calls that are queued already, so that they share the batch.
      node.thread().execute(this::writeFirst);
    }
    Batch batch = withRoom(FULL_BYTES);
    for (SimpleRecord record : records) {
      batch = batch.bytes < ATOMIC_BYTES ? batch : withRoom(ATOMIC_BYTES);
      batch.records.add(record);
      batch.bytes += RECORD_OVERHEAD_BYTES + record.key().remaining();
      batch.bytes += record.value() == null ? 0 : record.value().remaining();
    }
  }

  /** Runs the task once every record so far is durable. */
  void whenDurable(Runnable reply) {
    if (batches.isEmpty()) {
      reply.run();
    } else {
      batches.getLast().replies.add(reply);
    }
  }

  private Batch withRoom(int limitBytes) {
    Batch last = batches.peekLast();
    if (last == null || last.sealed || last.bytes >= limitBytes) {
      batches.add(new Batch());
    }
    return batches.getLast();
  }

  private void writeFirst() {
    Batch batch = batches.getFirst();
    batch.sealed = true;
    SimpleRecord[] records = batch.records.toArray(SimpleRecord[]::new);
    ByteBuffer bytes = MemoryRecords.withRecords(Compression.NONE, records).buffer();
    Topic topic = requireNonNull(node.cluster().image().topic(partition.topic().id()));
    int copies = node.cluster().settings(topic).minInSync();
    AppendOptions options = new AppendOptions(Acks.ALL, copies, timeout);
    node.thread()
        .after(
            completedFuture(bytes)
                .thenComposeAsync(it -> append(it, options), node.host().eventLoop()),
            offset -> written(),
            this::failed);
  }

  /** On the log's own loop no epoch can begin between the check and the append. */
  private CompletableFuture<Long> append(ByteBuffer bytes, AppendOptions options) {
    return partition.isStillLed()
        ? partition.log().append(Unpooled.wrappedBuffer(bytes), options)
        : failedFuture(new LogException(LogException.Reason.NOT_LEADER, "The epoch is over."));
  }

  private void written() {
    failure = null;
    Batch batch = batches.removeFirst();
    if (!batches.isEmpty()) {
      writeFirst();
    }
    batch.replies.forEach(Runnable::run);
  }

  private void failed(LogException refusal) {
    if (refusal.reason() == LogException.Reason.NOT_LEADER) {
      failure = Shard.notCoordinator();
    } else {
      String sentence =
          "Topic %s cannot be written: %s"
              .formatted(partition.topic().name(), refusal.getMessage());
      if (failure == null) {
        LOG.warn(sentence);
      }
      failure = new CoordinatorException(CoordinatorException.Reason.UNAVAILABLE, sentence);
    }
    onFailure.accept(failure);
    if (partition.isStillLed()) {
      node.thread().schedule(RETRY_DELAY, this::writeFirst);
    }
  }
}
