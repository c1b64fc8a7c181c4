package io.flotilla.client.consume;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.Place;
import io.flotilla.client.RebalanceListener;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.link.Failures;
import io.flotilla.client.link.Link;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Consumer}: it guards against misuse, and drives its parts from within each poll. */
public final class GrpcConsumer implements Consumer {
  /** How often a waiting poll looks at what only time brings about, such as retries. */
  private static final long TICK_NANOS = MILLISECONDS.toNanos(50);

  private final Link link;
  private final ConsumerOptions options;
  private final Inbox inbox = new Inbox();
  private final Cursors cursors = new Cursors();
  private final Starts starts;
  private final Fetcher fetcher;
  private final Commits commits;
  private final ReentrantLock inUse = new ReentrantLock();
  private final AtomicBoolean woken = new AtomicBoolean();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile @Nullable Subscription subscription;
  private boolean assigns;

  public GrpcConsumer(Link link, ConsumerOptions options) {
    this.link = link;
    this.options = options;
    starts = new Starts(link, options, inbox);
    fetcher = new Fetcher(link, inbox, cursors);
    commits = new Commits(link, options, cursors);
  }

  /** Completes once it is closed. */
  public CompletableFuture<Void> closed() {
    return closed;
  }

  @Override
  public void subscribe(Collection<String> topics, RebalanceListener listener) {
    requireNonNull(listener, "listener");
    List<String> names = List.copyOf(topics);
    if (names.isEmpty() || names.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException("Name the topics to subscribe to.");
    }
    run(
        () -> {
          if (options.group() == null || assigns) {
            throw new IllegalStateException(
                "Only a consumer in a group, and one that assigns no partitions itself, can subscribe.");
          }
          if (subscription == null) {
            subscription =
                new Subscription(
                    new Membership(link, options.group(), options.maxPollInterval(), inbox::ring),
                    cursors,
                    commits);
          }
          subscription.change(names, listener);
        });
  }

  @Override
  public void assign(Collection<TopicPartition> partitions) {
    Set<TopicPartition> wanted = new TreeSet<>(partitions);
    run(
        () -> {
          if (subscription != null) {
            throw new IllegalStateException("A subscriber gets its partitions from its group.");
          }
          assigns = true;
          Set<TopicPartition> gone = new HashSet<>(cursors.partitions());
          gone.removeAll(wanted);
          if (!gone.isEmpty()) {
            commits.settle(gone);
            cursors.remove(gone);
          }
          wanted.forEach(partition -> cursors.add(partition, ""));
        });
  }

  @Override
  public Set<TopicPartition> assignment() {
    return call(cursors::partitions);
  }

  @Override
  public int memberEpoch() {
    return call(commits::epoch);
  }

  @Override
  public List<StoredRecord> poll(Duration timeout) {
    if (timeout.isNegative()) {
      throw new IllegalArgumentException("A timeout cannot be negative.");
    }
    return call(() -> poll(NANOSECONDS.convert(timeout)));
  }

  @Override
  public void wakeUp() {
    woken.set(true);
    inbox.ring();
  }

  @Override
  public void seek(TopicPartition partition, Place place) {
    run(
        () -> {
          Cursor cursor = cursors.get(partition);
          cursor.moveTo(
              place instanceof Place.Offset at
                  ? at.offset()
                  : offsetIn(
                      partition,
                      starts.find(partition.topic(), List.of(partition.partition()), place)));
          if (assigns) {
            cursor.topicId = "";
          }
        });
  }

  @Override
  public long position(TopicPartition partition) {
    return call(
        () -> {
          Cursor cursor = cursors.get(partition);
          if (cursor.position() == Cursor.UNKNOWN) {
            cursor.moveTo(
                offsetIn(partition, starts.startsOf(partition.topic(), List.of(partition))));
          }
          return cursor.position();
        });
  }

  /** The positions that have been looked up so far. It never waits. */
  public Map<TopicPartition, Long> knownPositions() {
    return call(() -> cursors.positions(cursors.partitions()));
  }

  @Override
  public void pause(Collection<TopicPartition> partitions) {
    run(() -> cursors.pause(partitions, true));
  }

  @Override
  public void resume(Collection<TopicPartition> partitions) {
    run(() -> cursors.pause(partitions, false));
  }

  @Override
  public void commit() {
    run(() -> link.loop().await(commitAsync()));
  }

  @Override
  public void commit(Map<TopicPartition, Long> offsets) {
    run(() -> link.loop().await(commitAsync(offsets)));
  }

  @Override
  public CompletableFuture<Void> commitAsync() {
    return call(() -> commits.commit(knownPositions()));
  }

  @Override
  public CompletableFuture<Void> commitAsync(Map<TopicPartition, Long> offsets) {
    return call(() -> commits.commit(offsets));
  }

  @Override
  public void close() {
    if (closed.isDone()) {
      return;
    }
    run(
        () -> {
          checkNotInListener();
          try {
            if (subscription != null) {
              subscription.giveUpAll();
            }
            commits.settle(cursors.partitions());
          } finally {
            fetcher.close();
            abandon();
          }
        });
  }

  /** Closes it without a commit, and ends a poll that is waiting. For any thread. */
  public void abandon() {
    closed.complete(null);
    wakeUp();
    Subscription current = subscription;
    if (current != null) {
      current.leave();
    }
  }

  private List<StoredRecord> poll(long timeoutNanos) {
    checkNotInListener();
    if (subscription == null && !assigns) {
      throw new IllegalStateException("Subscribe to topics, or assign partitions, before polling.");
    }
    long startNanos = System.nanoTime();
    inbox.run(0);
    while (!woken.getAndSet(false)) {
      if (subscription != null) {
        subscription.reconcile();
      }
      commits.commitIfDue();
      cursors.all().forEach(this::raiseFailure);
      starts.lookUpMissing(cursors.all());
      List<StoredRecord> records = cursors.drain(options.maxPollRecords());
      fetcher.fetch();
      long leftNanos = timeoutNanos - (System.nanoTime() - startNanos);
      if (!records.isEmpty() || leftNanos <= 0) {
        return records;
      }
      inbox.run(Math.min(leftNanos, TICK_NANOS));
    }
    return List.of();
  }

  /** A subscriber's deleted topic is no failure: its group takes that out of the assignment. */
  private void raiseFailure(Cursor cursor) {
    FlotillaException failure = cursor.takeFailure();
    if (failure == null || (failure.reason() == Reason.UNKNOWN_TOPIC && !assigns)) {
      return;
    }
    if (failure.reason() != Reason.OFFSET_OUT_OF_RANGE || !options.skipDeleted()) {
      throw Failures.ofPoll(failure, cursor.partition);
    }
    starts.skipDeleted(cursor);
  }

  private long offsetIn(
      TopicPartition partition, CompletableFuture<Map<TopicPartition, Long>> lookup) {
    return requireNonNull(link.loop().await(lookup).get(partition));
  }

  private void checkNotInListener() {
    if (inUse.getHoldCount() > 1) {
      throw new IllegalStateException("A rebalance listener can neither poll nor close.");
    }
  }

  private void run(Runnable action) {
    call(
        () -> {
          action.run();
          return true;
        });
  }

  private <T> T call(Supplier<T> action) {
    link.loop().checkMayBlock();
    if (closed.isDone()) {
      throw new IllegalStateException("The consumer is closed.");
    }
    if (!inUse.tryLock()) {
      throw new IllegalStateException(
          "A consumer is for one thread at a time, and another is in it.");
    }
    try {
      return action.get();
    } finally {
      inUse.unlock();
    }
  }
}
