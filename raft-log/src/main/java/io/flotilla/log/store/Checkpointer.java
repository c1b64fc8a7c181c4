package io.flotilla.log.store;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskWork;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Checkpoints;
import io.flotilla.log.journal.Journal;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.SyncFailedException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Decides when a directory takes a checkpoint, and does that and the deletion of logs on one thread
 * of its own, in order, so the two never meet. It belongs to the host's event loop.
 */
final class Checkpointer {
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** Checkpoints that only free files take at most one part in this many of the time. */
  private static final int REST_FACTOR = 10;

  private final Disk disk;
  private final StoredLogs logs;
  private final Journal journal;
  private final Checkpoints files;
  private final DiskSpace space;
  private final Executor loop;
  private final Consumer<Throwable> onFailure;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("flotilla-checkpoint", true));
  private boolean running;
  private long retryNanos = System.nanoTime();
  private long restedNanos = retryNanos;

  Checkpointer(
      Disk disk,
      StoredLogs logs,
      Journal journal,
      Checkpoints files,
      DiskSpace space,
      Executor loop,
      Consumer<Throwable> onFailure) {
    this.disk = disk;
    this.logs = logs;
    this.journal = journal;
    this.files = files;
    this.space = space;
    this.loop = loop;
    this.onFailure = onFailure;
  }

  /** Takes one on the caller's thread. */
  Checkpoint writeNow() throws IOException {
    Checkpoint checkpoint = new Checkpoint(logs, journal);
    checkpoint.write(disk, files);
    return checkpoint;
  }

  /** Starts one if it would free files, and the last was not just now. */
  void startToFreeFiles() {
    if (System.nanoTime() - restedNanos >= 0
        && logs.all().stream().anyMatch(log -> log.segments().hasDropped())) {
      start();
    }
  }

  /** Starts one, unless one is running or has just failed. */
  void start() {
    long startNanos = System.nanoTime();
    if (running || thread.isShutdown() || startNanos - retryNanos < 0) {
      return;
    }
    running = true;
    Checkpoint checkpoint = new Checkpoint(logs, journal);
    inBackground(
        () -> checkpoint.write(disk, files),
        succeeded -> {
          long now = System.nanoTime();
          running = false;
          restedNanos = now + REST_FACTOR * (now - startNanos);
          if (succeeded) {
            checkpoint.finish();
          } else {
            retryNanos = now + RETRY.toNanos();
            logs.all().forEach(this::freeDeletedRecords);
          }
        });
  }

  /** A checkpoint needs a little room, and the journal none. */
  private void freeDeletedRecords(StoredLog log) {
    if (log.segments().hasDropped()) {
      long startOffset = log.limits().startOffset();
      journal.append(new Change.Commit(log.id(), log.storedIndex()));
      journal.afterSync(
          () ->
              inBackground(() -> log.segments().deleteDroppedBefore(startOffset), succeeded -> {}));
    }
  }

  /** Then tells the loop whether it worked, unless the thread has been ended. */
  void inBackground(DiskWork work, Consumer<Boolean> then) {
    thread.execute(
        () -> {
          try {
            work.run();
            report(() -> then.accept(true));
          } catch (SyncFailedException | RuntimeException e) {
            onFailure.accept(e);
          } catch (IOException e) {
            report(
                () -> {
                  space.excuse(e);
                  then.accept(false);
                });
          }
        });
  }

  private void report(Runnable outcome) {
    loop.execute(
        () -> {
          if (!thread.isShutdown()) {
            outcome.run();
          }
        });
  }

  /** Takes no more work. */
  void end() {
    thread.shutdown();
  }

  /** For any thread. */
  void awaitEnd() throws InterruptedException {
    thread.awaitTermination(1, TimeUnit.HOURS);
  }
}
