package io.flotilla.node.cluster.core;

import io.flotilla.log.LogException;
import io.flotilla.node.outcome.Causes;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread that owns one part of the node's state. A task that throws is a fault of the node. Once
 * the thread is closed it drops all tasks, since the host may still report to it.
 */
public final class CoreThread implements Executor, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CoreThread.class);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

  private final ScheduledThreadPoolExecutor executor;
  private final Consumer<Throwable> onFault;

  public CoreThread(String job, int nodeId, Consumer<Throwable> onFault) {
    this.onFault = onFault;
    executor =
        new ScheduledThreadPoolExecutor(
            1,
            task -> new Thread(task, "flotilla-" + job + "-" + nodeId),
            new ThreadPoolExecutor.DiscardPolicy());
    executor.setRemoveOnCancelPolicy(true);
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  @Override
  public void execute(Runnable task) {
    schedule(Duration.ZERO, task);
  }

  public Future<?> schedule(Duration delay, Runnable task) {
    return executor.schedule(() -> run(task), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** A trigger for any thread. However often it is pulled, the task is queued at most once. */
  Runnable coalescing(Runnable task) {
    AtomicBoolean queued = new AtomicBoolean();
    return () -> {
      if (queued.compareAndSet(false, true)) {
        execute(
            () -> {
              queued.set(false);
              task.run();
            });
      }
    };
  }

  /** Goes on here after a call to the host. A failure that is no refusal is a fault. */
  public <T> void after(
      CompletableFuture<T> call, Consumer<T> onResult, Consumer<LogException> onRefusal) {
    call.whenComplete(
        (result, failure) ->
            execute(
                () -> {
                  if (failure == null) {
                    onResult.accept(result);
                  } else if (Causes.unwrap(failure) instanceof LogException refusal) {
                    onRefusal.accept(refusal);
                  } else {
                    onFault.accept(Causes.unwrap(failure));
                  }
                }));
  }

  /** Goes on here after something that must not fail. */
  public <T> void after(CompletableFuture<T> call, Consumer<T> onResult) {
    after(call, onResult, onFault::accept);
  }

  /** Waits for the running task. It is not interrupted, which would close a file that it reads. */
  @Override
  public void close() {
    executor.shutdown();
    try {
      if (!executor.awaitTermination(CLOSE_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)) {
        LOG.warn("A thread of the node is still busy after {} s.", CLOSE_TIMEOUT.toSeconds());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Runnable task) {
    try {
      if (!executor.isShutdown()) {
        task.run();
      }
    } catch (RuntimeException | Error fault) {
      onFault.accept(fault);
    }
  }
}
