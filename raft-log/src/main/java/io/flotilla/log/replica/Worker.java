package io.flotilla.log.replica;

import io.flotilla.log.disk.FileErrors;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.segment.DamageException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread for long work on segments. Its jobs take turns in small steps, so one that waits for a
 * missing peer holds up no other.
 */
final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final Duration RETRY = Duration.ofSeconds(10);

  /** Work that may wait for the disk and for the host's event loop. */
  interface Job {
    /** Does a little, and returns the pause before the next step, or nothing at the end. */
    Optional<Duration> step() throws IOException;

    /** Lets go of what it holds, however it has ended. */
    default void end() throws IOException {}
  }

  private final HostLoop loop;
  private final ScheduledThreadPoolExecutor thread;

  Worker(String name, HostLoop loop) {
    this.loop = loop;
    this.thread =
        new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory(name, true), new ThreadPoolExecutor.DiscardPolicy());
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** Runs a job that syncs nothing. A step that fails is followed by the next. */
  void schedule(Job job, Duration delay) {
    after(
        delay,
        () -> {
          try {
            job.step().ifPresent(pause -> schedule(job, pause));
          } catch (IOException e) {
            LOG.warn("A read will be tried again: {}", e.toString());
            schedule(job, RETRY);
          }
        });
  }

  /**
   * Runs a job on one replica's files until it ends, fails or the replica is closed. After a
   * failure the answer waits a while, so that its owner can simply start again.
   *
   * @return completes on the host's event loop
   */
  CompletableFuture<Void> run(Replica replica, Job job) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    step(replica, job, Duration.ZERO, ended);
    return ended;
  }

  private void step(Replica replica, Job job, Duration delay, CompletableFuture<Void> ended) {
    after(
        delay,
        () -> {
          Duration rest = Duration.ZERO;
          try {
            Optional<Duration> pause = replica.handle().isClosed() ? Optional.empty() : job.step();
            if (pause.isPresent()) {
              step(replica, job, pause.get(), ended);
              return;
            }
          } catch (IOException e) {
            rest = report(replica, e);
          }
          try {
            job.end();
          } catch (IOException e) {
            rest = report(replica, e);
          }
          after(rest, () -> loop.execute(() -> ended.complete(null)));
        });
  }

  /**
   * The files of a log or segment that has been deleted fail too, and that is no fault of the disk.
   */
  private Duration report(Replica replica, IOException failure) {
    if (replica.handle().isClosed() || failure instanceof ClosedChannelException) {
      return Duration.ZERO;
    }
    if (failure instanceof SyncFailedException) {
      replica.storage().fail(failure);
    } else if (failure instanceof DamageException damage) {
      loop.execute(() -> replica.onDamage(damage));
      return Duration.ZERO;
    } else {
      LOG.warn(
          "Work on {} will be tried again: {}", replica.log().id(), FileErrors.describe(failure));
    }
    return RETRY;
  }

  private void after(Duration delay, Runnable task) {
    thread.schedule(
        () -> {
          try {
            task.run();
          } catch (RuntimeException | Error fault) {
            loop.fail(fault);
          }
        },
        TimeUnit.NANOSECONDS.convert(delay),
        TimeUnit.NANOSECONDS);
  }

  /** Waits for the running step. It is not interrupted, which would close the file that it uses. */
  void shutDown() {
    thread.shutdown();
    try {
      thread.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
