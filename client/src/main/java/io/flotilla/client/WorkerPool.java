package io.flotilla.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Processes a group's records on several threads, in order within a partition or a key, and commits
 * only what is finished. So each record is processed at least once. Safe to use from any thread.
 *
 * <p>If the handler throws, the pool stops, and the group's next reader starts at that record.
 */
public final class WorkerPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);
  private static final long COMMIT_INTERVAL_NANOS = MILLISECONDS.toNanos(500);

  /** Processes one record. It is called by several threads at once. */
  @FunctionalInterface
  public interface Handler {
    void handle(StoredRecord record) throws Exception;
  }

  private final Consumer consumer;
  private final WorkOptions options;
  private final Handler handler;
  private final WorkQueue queue;
  private final Anchors anchors;
  private final List<Thread> workers = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile boolean stopping;

  private WorkerPool(Consumer consumer, Anchors anchors, WorkOptions options, Handler handler) {
    this.consumer = consumer;
    this.options = options;
    this.handler = handler;
    queue = new WorkQueue(options.order());
    this.anchors = anchors;
  }

  static WorkerPool start(
      Consumer consumer,
      Anchors anchors,
      Collection<String> topics,
      WorkOptions options,
      Handler handler) {
    WorkerPool pool = new WorkerPool(consumer, anchors, options, handler);
    consumer.subscribe(topics, pool.new HandOver());
    String name = "flotilla-" + options.consumer().group();
    for (int i = 1; i <= options.workers(); i++) {
      pool.workers.add(new Thread(pool::work, name + "-worker-" + i));
    }
    pool.workers.forEach(Thread::start);
    new Thread(pool::read, name + "-reader").start();
    return pool;
  }

  /** Completes once the pool has left its group. It fails with what stopped it, if not a close. */
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  /**
   * Starts no more records, waits for those that are running, commits, and leaves the group.
   *
   * @throws CompletionException with the cause, if a failure has stopped the pool
   */
  @Override
  public void close() {
    stop();
    stopped.join();
  }

  void stop() {
    if (workers.contains(Thread.currentThread())) {
      throw new IllegalStateException("A handler cannot wait for its own pool: throw to stop it.");
    }
    beginStop(null);
    stopped.handle((done, failure) -> true).join();
  }

  private void beginStop(@Nullable Throwable failure) {
    firstFailure.compareAndSet(null, failure);
    stopping = true;
    queue.close();
    consumer.wakeUp();
  }

  private void read() {
    try (consumer) {
      Map<TopicPartition, Long> committed = Map.of();
      CompletableFuture<Void> commit = completedFuture(null);
      long committedNanos = System.nanoTime();
      while (!stopping) {
        anchors.admit(consumer.poll(POLL_TIMEOUT)).forEach(queue::add);
        Map<Boolean, List<TopicPartition>> byFull =
            consumer.assignment().stream()
                .collect(
                    Collectors.partitioningBy(it -> queue.backlog(it) >= options.maxBacklog()));
        consumer.pause(byFull.getOrDefault(true, List.of()));
        consumer.resume(byFull.getOrDefault(false, List.of()));
        if (commit.isDone() && System.nanoTime() - committedNanos > COMMIT_INTERVAL_NANOS) {
          committedNanos = System.nanoTime();
          Map<TopicPartition, Long> finished = queue.finished();
          if (commit.isCompletedExceptionally() || !finished.equals(committed)) {
            committed = finished;
            commit = consumer.commitAsync(finished);
          }
        }
      }
    } catch (RuntimeException | Error e) {
      beginStop(e);
    }
    Throwable failure = firstFailure.get();
    if (failure == null) {
      stopped.complete(null);
    } else {
      LOG.error("The workers of group {} have stopped.", options.consumer().group(), failure);
      stopped.completeExceptionally(failure);
    }
  }

  private void work() {
    try {
      for (WorkQueue.Task task = queue.take(); task != null; task = queue.take()) {
        boolean succeeded = false;
        try {
          handler.handle(task.record);
          succeeded = true;
        } catch (Exception | Error e) {
          // Before the record ends, so that the cause is there when the pool has stopped.
          beginStop(e);
        } finally {
          queue.end(task, succeeded);
        }
        resumeIfDrained(task.record.partition());
      }
    } catch (InterruptedException e) {
      beginStop(e);
    }
  }

  /** Otherwise quick workers would idle until the poll's timeout. */
  private void resumeIfDrained(TopicPartition partition) {
    if (queue.backlog(partition) == options.maxBacklog() / 2) {
      consumer.wakeUp();
    }
  }

  /** No partition leaves while a worker is in one of its records. */
  private final class HandOver implements RebalanceListener {
    @Override
    public void onRevoked(Set<TopicPartition> partitions) {
      try {
        consumer.commit(withdraw(partitions));
      } catch (FlotillaException e) {
        LOG.warn("Finished records of {} may be processed again: {}", partitions, e.getMessage());
      }
    }

    @Override
    public void onLost(Set<TopicPartition> partitions) {
      withdraw(partitions);
    }

    private Map<TopicPartition, Long> withdraw(Set<TopicPartition> partitions) {
      anchors.forget(partitions);
      try {
        return queue.withdraw(partitions);
      } catch (InterruptedException e) {
        beginStop(e);
        return Map.of();
      }
    }
  }
}
