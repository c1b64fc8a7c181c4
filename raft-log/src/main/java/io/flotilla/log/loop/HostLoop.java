package io.flotilla.log.loop;

import io.flotilla.log.LogException;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The thread that owns all of a host's logs. It works in turns: it handles whatever has arrived,
 * and then ends the turn once, which is when messages and the journal are written for all logs
 * together. A task that throws stops the loop, and so the host.
 */
public final class HostLoop implements Executor {
  private static final long PULSE_NANOS = Duration.ofMillis(500).toNanos();

  private final EventLoopGroup group =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("flotilla-loop"), NioIoHandler.newFactory());
  private final EventLoop loop = group.next();
  private final Consumer<Throwable> onFailure;
  private final Runnable endTurn = this::endTurn;
  private Runnable turnEnd = () -> {};
  private boolean turnEnding;
  private boolean stopped;
  private volatile long pulseDueNanos = System.nanoTime();

  /** The first fault goes to the handler, on the loop. No task runs after it. */
  public HostLoop(Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
    loop.scheduleWithFixedDelay(
        () -> pulseDueNanos = System.nanoTime() + PULSE_NANOS,
        0,
        PULSE_NANOS,
        TimeUnit.NANOSECONDS);
  }

  /** Whether the loop's own timer is late by more than the limit. For any thread. */
  public boolean isStalled(Duration limit) {
    return System.nanoTime() - pulseDueNanos > limit.toNanos();
  }

  public EventLoop netty() {
    return loop;
  }

  /** Sets what ends each turn. For the loop's own thread. */
  public void atTurnEnd(Runnable action) {
    turnEnd = action;
  }

  /** Runs a task later, never within the caller's. */
  @Override
  public void execute(Runnable task) {
    execute(task, () -> {});
  }

  /** Runs a task later, or the alternative if the loop has stopped. */
  public void execute(Runnable task, Runnable ifStopped) {
    try {
      loop.execute(() -> guard(task, ifStopped));
    } catch (RejectedExecutionException shutDown) {
      ifStopped.run();
    }
  }

  /** Like {@link #execute(Runnable, Runnable)}, but at once if called on the loop. */
  public void run(Runnable task, Runnable ifStopped) {
    if (loop.inEventLoop()) {
      guard(task, ifStopped);
    } else {
      execute(task, ifStopped);
    }
  }

  /** Runs a task that answers through a future, which fails if the loop has stopped. */
  public <T> CompletableFuture<T> submit(Consumer<CompletableFuture<T>> task) {
    CompletableFuture<T> result = new CompletableFuture<>();
    execute(() -> task.accept(result), () -> result.completeExceptionally(stoppedException()));
    return result;
  }

  public static LogException stoppedException() {
    return new LogException(LogException.Reason.NOT_LEADER, "The node is stopping.");
  }

  /** For the loop's own thread. */
  public Future<?> schedule(Duration delay, Runnable task) {
    return loop.schedule(() -> guard(task, () -> {}), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Makes sure that the turn is ended once more. For the loop's own thread. */
  public void requestTurnEnd() {
    if (!turnEnding) {
      turnEnding = true;
      loop.execute(endTurn);
    }
  }

  /** Reports a fault of another thread. */
  public void fail(Throwable cause) {
    execute(() -> stopOn(cause));
  }

  /**
   * Runs a last task and waits for it, unless a fault has stopped the loop already. Channels go on
   * working until {@link #shutDown}.
   *
   * @return whether the task ran
   */
  public boolean stop(Runnable last) {
    CompletableFuture<Boolean> ran = new CompletableFuture<>();
    execute(
        () -> {
          try {
            last.run();
            stopped = true;
            ran.complete(true);
          } finally {
            ran.complete(false);
          }
        },
        () -> ran.complete(false));
    return ran.join();
  }

  public void shutDown() {
    group.shutdownGracefully(0, 10, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private void guard(Runnable task, Runnable ifStopped) {
    if (stopped) {
      ifStopped.run();
      return;
    }
    try {
      requestTurnEnd();
      task.run();
    } catch (RuntimeException | Error fault) {
      stopOn(fault);
    }
  }

  private void endTurn() {
    turnEnding = false;
    try {
      if (!stopped) {
        turnEnd.run();
      }
    } catch (RuntimeException | Error fault) {
      stopOn(fault);
    }
  }

  private void stopOn(Throwable fault) {
    if (!stopped) {
      stopped = true;
      onFailure.accept(fault);
    }
  }
}
