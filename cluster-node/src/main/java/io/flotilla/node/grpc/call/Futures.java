package io.flotilla.node.grpc.call;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/** Ways to combine the parts of a call. */
public final class Futures {
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** Enough for an election, or for a coordinator to load its groups. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private Futures() {}

  /** Runs one part of a call, so that what it throws fails that part and no other. */
  public static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> part) {
    try {
      return part.get();
    } catch (RuntimeException e) {
      return failedFuture(e);
    }
  }

  /** Starts a part on another thread. Cancelling reaches it, or keeps it from starting. */
  public static <T> CompletableFuture<T> on(Executor thread, Supplier<CompletableFuture<T>> part) {
    CompletableFuture<T> result = new CompletableFuture<>();
    thread.execute(
        () -> {
          if (!result.isDone()) {
            CompletableFuture<T> started = attempt(part);
            started.whenComplete(
                (value, cause) -> {
                  if (cause == null) {
                    result.complete(value);
                  } else {
                    result.completeExceptionally(cause);
                  }
                });
            result.whenComplete((value, cause) -> started.cancel(false));
          }
        });
    return result;
  }

  /** The results of all the parts, in their order. */
  public static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> parts) {
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> parts.stream().map(CompletableFuture::join).toList());
  }

  /** Tries something that is safe to repeat for a moment, so that a simple caller need not. */
  public static <T> CompletableFuture<T> persist(
      ScheduledExecutorService timer, Supplier<CompletableFuture<T>> part) {
    CompletableFuture<T> result = new CompletableFuture<>();
    persist(timer, part, result, System.nanoTime() + PATIENCE.toNanos());
    return result;
  }

  private static <T> void persist(
      ScheduledExecutorService timer,
      Supplier<CompletableFuture<T>> part,
      CompletableFuture<T> result,
      long untilNanos) {
    if (result.isCancelled()) {
      // The caller has moved on, and a late repeat could undo what it has done since.
      return;
    }
    attempt(part)
        .whenComplete(
            (value, cause) -> {
              Refusal refusal = cause == null ? null : Refusal.of(cause);
              if (refusal == null) {
                result.complete(value);
              } else if (refusal.failure().getRetriable() && System.nanoTime() - untilNanos < 0) {
                timer.schedule(
                    () -> persist(timer, part, result, untilNanos), PAUSE.toMillis(), MILLISECONDS);
              } else {
                result.completeExceptionally(refusal);
              }
            });
  }
}
