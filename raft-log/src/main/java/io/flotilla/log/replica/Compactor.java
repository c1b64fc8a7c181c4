package io.flotilla.log.replica;

import io.flotilla.log.HostConfig;
import io.flotilla.log.RecordFormat;
import io.flotilla.log.compaction.Round;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.segment.Outline;
import io.flotilla.log.store.Limits;
import io.flotilla.log.store.StoredLog;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Compacts the replicas of a host as far as their leaders have ordered, one round at a time, so
 * that they share one buffer's worth of memory. It belongs to the host's event loop.
 */
final class Compactor {
  /**
   * After each step it rests this many times as long, so that producers keep the disk and cores.
   */
  private static final int REST_FACTOR = 3;

  /** It stops resting once this much, and more than a round covers, has been written meanwhile. */
  private static final long BACKLOG_BYTES = 1 << 30;

  private static final int STEPS_PER_LOOK_AT_BACKLOG = 256;

  private final HostConfig config;
  private final RecordFormat format;
  private final HostLoop loop;
  private final Worker worker;
  private final Set<Replica> waiting = new LinkedHashSet<>();

  /** The replica whose round is running, and those that rest after a failure. */
  private final Set<Replica> busy = new HashSet<>();

  private boolean running;

  Compactor(HostConfig config, RecordFormat format, HostLoop loop) {
    this.config = config;
    this.format = format;
    this.loop = loop;
    this.worker = new Worker("flotilla-compaction", loop);
  }

  /** Gives a replica a round, in its turn, if it needs one. */
  void consider(Replica replica) {
    if (replica.log().limits().compactOffset() > 0 && !busy.contains(replica)) {
      waiting.add(replica);
      startNext();
    }
  }

  private void startNext() {
    while (!running && !waiting.isEmpty()) {
      Replica next =
          waiting.stream()
              .filter(Compactor::keepsReadersWaiting)
              .findFirst()
              .orElseGet(() -> waiting.iterator().next());
      waiting.remove(next);
      taskOf(next)
          .filter(task -> next.storage().hasRoomToCompact())
          .ifPresent(task -> start(next, task));
    }
  }

  /** For any thread. */
  private static boolean keepsReadersWaiting(Replica replica) {
    return replica.handle().servingEpoch() >= 0 && replica.log().owesCompaction();
  }

  private void start(Replica replica, Round.Task task) {
    running = true;
    busy.add(replica);
    worker
        .run(replica, new Job(replica, task))
        .thenRun(
            () -> {
              busy.remove(replica);
              consider(replica);
            });
  }

  /** A replica that is catching up may know of an order long before it has the records. */
  private static Optional<Round.Task> taskOf(Replica replica) {
    StoredLog log = replica.log();
    Limits limits = log.limits();
    if (replica.handle().isClosed()
        || !replica.handle().hasPolicy()
        || !log.health().isReadable()
        || log.segments().endOffset() < limits.compactOffset()) {
      return Optional.empty();
    }
    List<Outline> all = log.segments().outlines();
    List<Outline> ordered =
        all.subList(0, all.size() - 1).stream()
            .takeWhile(it -> it.endOffset() <= limits.compactOffset())
            .toList();
    long dirtyOffset = log.compactedOffset();
    return ordered.stream()
            .anyMatch(
                it ->
                    it.endOffset() > dirtyOffset || it.firstTombstone() < limits.tombstoneOffset())
        ? Optional.of(
            new Round.Task(
                ordered,
                limits.startOffset(),
                limits.tombstoneOffset(),
                replica.handle().policy().segmentBytes()))
        : Optional.empty();
  }

  /** For any thread, once the loop has stopped. */
  void shutDown() {
    worker.shutDown();
  }

  /** One round, on the worker's thread. */
  private final class Job implements Worker.Job {
    private final Replica replica;
    private final StoredLog log;
    private final Round.Task task;
    private final int prefixesInstalled;
    private final long hurryAtBytes;
    private @Nullable Round round;
    private int steps;
    private boolean fallsBehind;

    Job(Replica replica, Round.Task task) {
      this.replica = replica;
      this.log = replica.log();
      this.task = task;
      this.prefixesInstalled = log.segments().prefixesInstalled();
      long roundBytes = task.segments().stream().mapToLong(Outline::bytes).sum();
      this.hurryAtBytes = roundBytes + Math.max(roundBytes, BACKLOG_BYTES);
    }

    @Override
    public Optional<Duration> step() throws IOException {
      if (!replica.storage().hasRoomToCompact()) {
        throw new IOException("the disk has no room for a compaction");
      }
      if (round == null) {
        round = new Round(log.segments(), format, config.compactionBufferBytes(), task, this::swap);
      }
      long startNanos = System.nanoTime();
      try {
        if (!round.step()) {
          return Optional.empty();
        }
      } catch (RuntimeException | LinkageError e) {
        // Every replica has the same order and records, so this must not stop the nodes.
        throw new IOException("its records cannot be compacted: " + e, e);
      }
      if (steps++ % STEPS_PER_LOOK_AT_BACKLOG == 0) {
        fallsBehind = log.segments().reader().bytes() > hurryAtBytes;
      }
      boolean hurries = fallsBehind || keepsReadersWaiting(replica);
      return Optional.of(
          Duration.ofNanos(hurries ? 0 : REST_FACTOR * (System.nanoTime() - startNanos)));
    }

    private boolean swap(List<Outline> sources, List<Outline> made, long compactedOffset) {
      CompletableFuture<Boolean> swapped =
          loop.submit(
              result -> {
                boolean isCurrent =
                    !replica.handle().isClosed()
                        && log.segments().prefixesInstalled() == prefixesInstalled;
                boolean replaced = isCurrent && log.replace(sources, made, compactedOffset);
                if (!replaced) {
                  log.segments().drop(made);
                }
                result.complete(replaced);
              });
      return swapped.exceptionally(stopped -> false).join();
    }

    @Override
    public void end() throws IOException {
      loop.execute(
          () -> {
            running = false;
            startNext();
          });
      if (round != null) {
        round.end();
      }
    }
  }
}
