package io.flotilla.log.replica;

import io.flotilla.log.loop.HostLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that scrubs and mends segments. Its jobs take turns in small steps, so one that waits
 * for a missing peer holds up no other.
 */
final class Repairs {
  private static final Logger LOG = LoggerFactory.getLogger(Repairs.class);
  private static final Duration RETRY = Duration.ofSeconds(5);

  /** Work that may wait for the disk and for the host's event loop. */
  interface Job {
    /** Does a little, and returns the pause before the next step, or nothing at the end. */
    Optional<Duration> step() throws IOException;
  }

  private final HostLoop loop;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1,
          new DefaultThreadFactory("flotilla-repair", true),
          new ThreadPoolExecutor.DiscardPolicy());

  Repairs(HostLoop loop) {
    this.loop = loop;
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  void schedule(Job job, Duration delay) {
    thread.schedule(() -> step(job), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
  }

  private void step(Job job) {
    try {
      job.step().ifPresent(pause -> schedule(job, pause));
    } catch (SyncFailedException | RuntimeException fault) {
      loop.fail(fault);
    } catch (ClosedChannelException deleted) {
      // The job's next step sees that its log is gone.
      schedule(job, Duration.ZERO);
    } catch (IOException e) {
      LOG.warn("A scrub or repair will be tried again: {}", e.toString());
      schedule(job, RETRY);
    }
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
