package io.flotilla.client.produce;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.flotilla.client.Acks;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.NewRecord;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.Receipt;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.batch.BatchBuilder;
import io.flotilla.client.link.Failures;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The batches for one partition, oldest first, and the rules that keep them in order and written
 * once. It does no I/O. Safe to use from any thread.
 */
final class Lane {
  /** A partition recognizes the retry of a producer's last five batches. */
  static final int MAX_IN_FLIGHT = 5;

  private static final long RETRY_PAUSE_NANOS = MILLISECONDS.toNanos(20);

  private final TopicPartition partition;
  private final ProducerOptions options;
  private final Semaphore memory;
  private final Consumer<BatchBuilder> sealer;
  private final Deque<PendingBatch> batches = new ArrayDeque<>();
  private int lastBatchBytes;
  private int inFlight;
  private String inFlightTo = "";
  private long retryAtNanos = System.nanoTime();
  private long producerId = -1;
  private short epoch;
  private int nextSequence;

  /** Until a batch of this epoch is written, the leader may take a later one for the first. */
  private boolean established;

  /** The leader has said that the first batch does not follow what it has. */
  private boolean outOfSequence;

  /** A batch was given up that may yet arrive, and let in the old copies of those behind it. */
  private boolean gapInDoubt;

  /** A batch as it is to be sent. */
  record Departure(PendingBatch batch, ByteBuffer bytes) {}

  Lane(TopicPartition partition, ProducerOptions options, Semaphore memory) {
    this(partition, options, memory, records -> records.seal(options.compression()));
  }

  Lane(
      TopicPartition partition,
      ProducerOptions options,
      Semaphore memory,
      Consumer<BatchBuilder> sealer) {
    this.sealer = sealer;
    this.partition = partition;
    this.options = options;
    this.memory = memory;
  }

  TopicPartition partition() {
    return partition;
  }

  /** Adds a record, and says whether that has started a batch. */
  synchronized boolean add(
      NewRecord record,
      int maxBytes,
      int batchLimit,
      int charge,
      CompletableFuture<Receipt> receipt) {
    PendingBatch last = batches.peekLast();
    boolean starts = last == null || last.sealed || last.records.size() + maxBytes > batchLimit;
    if (last == null || starts) {
      int likely = last == null || last.sealed ? lastBatchBytes : last.records.size();
      last =
          new PendingBatch(
              this, Math.max(maxBytes, Math.min(likely, batchLimit)), memory, System.nanoTime());
      batches.add(last);
    }
    last.add(
        record, record.timestampMillis().orElseGet(System::currentTimeMillis), charge, receipt);
    return starts;
  }

  synchronized List<PendingBatch> unfinished() {
    return List.copyOf(batches);
  }

  synchronized boolean isEmpty() {
    return batches.isEmpty();
  }

  /** The node that has batches of this lane and has not answered. */
  synchronized @Nullable String awaitedNode() {
    return inFlight > 0 ? inFlightTo : null;
  }

  /** Whether the lane cannot go on under this id, because its epochs are used up. */
  synchronized boolean hasExhausted(long id) {
    return outOfSequence && producerId == id && epoch == Short.MAX_VALUE;
  }

  /**
   * The next batch that may go to the leader now. Call it on the network thread.
   *
   * @param minAgeNanos how long the last batch, which is not full, must have waited
   */
  @Nullable Departure depart(
      String leader, long newestProducerId, long minAgeNanos, long nowNanos) {
    PendingBatch batch;
    boolean fresh;
    synchronized (this) {
      batch = nextToSend(leader, nowNanos);
      if (batch == null
          || hasExhausted(newestProducerId)
          || (!batch.sealed
              && batch == batches.getLast()
              && Math.max(0, nowNanos - batch.createdNanos) < minAgeNanos)) {
        return null;
      }
      fresh = !batch.sealed;
      if (fresh) {
        lastBatchBytes = batch.records.size();
      }
      batch.sealed = true;
      batch.inFlight = true;
      inFlight++;
      inFlightTo = leader;
      number(batch, newestProducerId);
    }
    // Outside the lock, so that callers go on adding while this compresses.
    if (fresh && !seal(batch, nowNanos)) {
      return null;
    }
    return new Departure(
        batch, batch.records.stamp(producerId, batch.sequence < 0 ? -1 : epoch, batch.sequence));
  }

  /** Takes the leader's answer. False if the batch had been given up already. */
  synchronized boolean written(PendingBatch batch) {
    land(batch);
    established = true;
    return batches.remove(batch);
  }

  /** Takes a failure, and returns the batches that are lost by it. The others are sent again. */
  synchronized List<PendingBatch> failed(
      PendingBatch batch, FlotillaException failure, long nowNanos) {
    land(batch);
    batch.lastFailure = failure;
    batch.inDoubt |= failure.isOutcomeUnknown();
    if (failure.reason() == Reason.OUT_OF_SEQUENCE) {
      // Behind a batch that failed, this is expected, and says nothing.
      outOfSequence |= batch == batches.peekFirst();
      return outOfSequence && gapInDoubt ? remove(it -> it.inDoubt || it.inFlight) : List.of();
    }
    if (failure.isRetriable() || failure.reason() == Reason.UNKNOWN_TOPIC) {
      retryAtNanos = nowNanos + RETRY_PAUSE_NANOS;
      return List.of();
    }
    return remove(it -> it == batch);
  }

  /** Gives up batches. Those that a node has are in doubt. */
  synchronized List<PendingBatch> remove(Predicate<PendingBatch> which) {
    List<PendingBatch> removed = batches.stream().filter(which).toList();
    for (PendingBatch batch : removed) {
      batches.remove(batch);
      batch.inDoubt |= batch.inFlight;
      gapInDoubt |= batch.inDoubt;
    }
    return removed;
  }

  /** A codec may fail to load, or run out of memory. The batch is then refused, as by a node. */
  private boolean seal(PendingBatch batch, long nowNanos) {
    try {
      sealer.accept(batch.records);
      return true;
    } catch (RuntimeException | Error fault) {
      FlotillaException refusal =
          Failures.refused(
              Reason.INTERNAL,
              "The batch cannot be compressed with %s (%s)."
                  .formatted(options.compression(), fault));
      refusal.initCause(fault);
      failed(batch, refusal, nowNanos).forEach(lost -> lost.fail(refusal));
      return false;
    }
  }

  /** After a failure batches go one at a time, so that none leaves the five that are recognized. */
  private @Nullable PendingBatch nextToSend(String leader, long nowNanos) {
    if (inFlight > 0
        && (inFlight == MAX_IN_FLIGHT
            || !established
            || outOfSequence
            || !inFlightTo.equals(leader))) {
      return null;
    }
    for (PendingBatch batch : batches) {
      if (batch.lastFailure != null) {
        return inFlight == 0 && (outOfSequence || nowNanos - retryAtNanos >= 0) ? batch : null;
      }
      if (!batch.inFlight) {
        return batch;
      }
    }
    return null;
  }

  private void number(PendingBatch batch, long newestProducerId) {
    if (options.acks() == Acks.NONE) {
      return;
    }
    if (producerId < 0 || outOfSequence) {
      epoch = producerId == newestProducerId ? (short) (epoch + 1) : 0;
      producerId = newestProducerId;
      nextSequence = 0;
      established = false;
      outOfSequence = false;
      gapInDoubt = false;
      batches.forEach(it -> it.sequence = -1);
    }
    if (batch.sequence < 0) {
      batch.sequence = nextSequence;
      nextSequence = (nextSequence + batch.records.count()) & Integer.MAX_VALUE;
    }
  }

  private void land(PendingBatch batch) {
    batch.inFlight = false;
    inFlight--;
  }
}
