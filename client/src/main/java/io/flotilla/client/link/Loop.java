package io.flotilla.client.link;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.flotilla.client.FlotillaException;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The client's one network thread. Once it is closed, it drops all tasks. For any thread. */
public final class Loop implements Executor {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
  private static final int CLOSE_TIMEOUT_SECONDS = 5;

  private final EventLoop thread =
      new MultiThreadIoEventLoopGroup(
              1, new DefaultThreadFactory("flotilla-client", true), NioIoHandler.newFactory())
          .next();

  Loop() {}

  @Override
  public void execute(Runnable task) {
    try {
      thread.execute(task);
    } catch (RejectedExecutionException closed) {
      LOG.debug("A task came after the client was closed.", closed);
    }
  }

  public void schedule(long delayNanos, Runnable task) {
    execute(() -> thread.schedule(task, delayNanos, NANOSECONDS));
  }

  /** Throws if the caller is this thread, which would wait for itself. */
  public void checkMayBlock() {
    if (thread.inEventLoop()) {
      throw new IllegalStateException(
          "This call would block the client's network thread: make it from a thread of your own.");
    }
  }

  /** Waits for a future that fails only with a {@link FlotillaException}, and always completes. */
  public <T> T await(CompletableFuture<T> result) {
    if (!result.isDone()) {
      checkMayBlock();
    }
    try {
      return result.get();
    } catch (InterruptedException e) {
      throw Failures.interrupted(true);
    } catch (ExecutionException e) {
      // A new one, so that its stack trace shows the caller.
      FlotillaException cause = Failures.of(e);
      throw Failures.withOutcome(cause, cause.isOutcomeUnknown());
    }
  }

  EventLoop eventLoop() {
    return thread;
  }

  void close() {
    thread
        .parent()
        .shutdownGracefully(0, CLOSE_TIMEOUT_SECONDS, SECONDS)
        .awaitUninterruptibly(CLOSE_TIMEOUT_SECONDS, SECONDS);
  }
}
