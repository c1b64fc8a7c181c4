package io.flotilla.client.produce;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.flotilla.client.Acks;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Partitioner;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.Receipt;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.batch.BatchBuilder;
import io.flotilla.client.link.Failures;
import io.flotilla.client.link.Link;
import io.flotilla.client.link.Routes;
import io.flotilla.client.link.TopicView;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** The callers' side of a {@link Producer}: it finds each record its memory and its lane. */
public final class GrpcProducer implements Producer {
  /** No setting lets a node take a larger batch. */
  private static final int MAX_RECORD_BYTES = 32 << 20;

  /** What a record takes beside its bytes: its future, and a place in a list. */
  private static final int RECORD_OVERHEAD_BYTES = 32;

  private static final Duration STREAM_CLOSE_TIMEOUT = Duration.ofSeconds(10);

  private final Link link;
  private final ProducerOptions options;
  private final Routes routes;
  private final Sender sender;
  private final Semaphore memory;
  private final Map<String, TopicLanes> topics = new ConcurrentHashMap<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile boolean closing;

  public GrpcProducer(Link link, ProducerOptions options) {
    this.link = link;
    this.options = options;
    routes = new Routes(link, true);
    sender = new Sender(link, routes, options);
    memory = new Semaphore(options.memoryBytes());
  }

  /** Completes once it is closed. */
  public CompletableFuture<Void> closed() {
    return closed;
  }

  @Override
  public Receipt send(NewRecord record) {
    link.loop().checkMayBlock();
    return link.loop().await(sendAsync(record));
  }

  @Override
  public CompletableFuture<Receipt> sendAsync(NewRecord record) {
    if (closing) {
      throw new IllegalStateException("The producer is closed.");
    }
    CompletableFuture<Receipt> receipt = new CompletableFuture<>();
    try {
      add(record, receipt);
    } catch (FlotillaException e) {
      receipt.completeExceptionally(Failures.withOutcome(e, false));
    }
    return receipt;
  }

  @Override
  public void flush() {
    link.loop().checkMayBlock();
    CompletableFuture<Void> flushed =
        CompletableFuture.allOf(
            lanes()
                .flatMap(lane -> lane.unfinished().stream())
                .map(batch -> batch.done)
                .toArray(CompletableFuture<?>[]::new));
    sender.hurry(flushed);
    link.loop().await(flushed);
  }

  @Override
  public synchronized void close() {
    link.loop().checkMayBlock();
    if (closing) {
      return;
    }
    closing = true;
    try {
      flush();
    } finally {
      CompletableFuture<?> stopped = sender.stop(STREAM_CLOSE_TIMEOUT);
      closed.complete(null);
      lanes().forEach(GrpcProducer::cancel);
      // Without acknowledgements, only the end of a stream shows that its node has read it all.
      if (options.acks() == Acks.NONE) {
        stopped.join();
      }
    }
  }

  static FlotillaException noSuch(TopicPartition partition) {
    return Failures.refused(
        Reason.UNKNOWN_TOPIC,
        "Topic '%s' has no partition %d.".formatted(partition.topic(), partition.partition()));
  }

  private void add(NewRecord record, CompletableFuture<Receipt> receipt) {
    int maxBytes = sizeOf(record);
    TopicView view = routes.known(record.topic());
    if (view == null || record.partition().orElse(0) >= view.leaders().size()) {
      view = lookUp(record.topic());
    }
    TopicLanes lanes = topics.get(record.topic());
    if (lanes == null) {
      lanes =
          topics.computeIfAbsent(record.topic(), topic -> new TopicLanes(topic, options, memory));
    }
    int index = partitionOf(record, view);
    Lane lane = lanes.get(index == Partitioner.ANY ? lanes.anyPartition(view, maxBytes) : index);
    int charge = Math.min(maxBytes + RECORD_OVERHEAD_BYTES, options.memoryBytes());
    acquire(charge);
    if (lane.add(
        record, maxBytes, Math.min(options.batchBytes(), view.maxBatchBytes()), charge, receipt)) {
      sender.started(lane);
      if (closed.isDone()) {
        cancel(lane);
      }
    }
  }

  private int sizeOf(NewRecord record) {
    long bytes = BatchBuilder.maxBytesOf(record);
    if (bytes > MAX_RECORD_BYTES) {
      throw Failures.refused(
          Reason.RECORD_TOO_LARGE,
          "The record has about %d bytes, and a node takes at most %d."
              .formatted(bytes, MAX_RECORD_BYTES));
    }
    return (int) bytes;
  }

  private TopicView lookUp(String topic) {
    link.loop().checkMayBlock();
    long deadlineNanos = System.nanoTime() + options.deliveryTimeout().toNanos();
    while (true) {
      try {
        return link.loop().await(routes.refresh(topic));
      } catch (FlotillaException e) {
        if (!e.isRetriable() || System.nanoTime() - deadlineNanos > 0) {
          throw e;
        }
      }
    }
  }

  private int partitionOf(NewRecord record, TopicView view) {
    int count = view.leaders().size();
    OptionalInt given = record.partition();
    if (given.isPresent()) {
      if (given.getAsInt() >= count) {
        throw noSuch(new TopicPartition(record.topic(), given.getAsInt()));
      }
      return given.getAsInt();
    }
    int chosen = options.partitioner().partition(record, count);
    if (chosen < Partitioner.ANY || chosen >= count) {
      throw new IllegalStateException(
          "The partitioner chose %d, out of %d partitions.".formatted(chosen, count));
    }
    return chosen;
  }

  private void acquire(int bytes) {
    if (memory.tryAcquire(bytes)) {
      return;
    }
    link.loop().checkMayBlock();
    CompletableFuture<Void> waited = new CompletableFuture<>();
    sender.hurry(waited);
    try {
      if (!memory.tryAcquire(bytes, options.deliveryTimeout().toNanos(), NANOSECONDS)) {
        throw new FlotillaException(
            Reason.TIMED_OUT,
            "The producer's memory stayed full of unacknowledged records.",
            true,
            false);
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted(false);
    } finally {
      waited.complete(null);
    }
  }

  private Stream<Lane> lanes() {
    return topics.values().stream().flatMap(topic -> topic.all().stream());
  }

  private static void cancel(Lane lane) {
    lane.remove(all -> true).forEach(batch -> batch.fail(Failures.closed(false)));
  }
}
