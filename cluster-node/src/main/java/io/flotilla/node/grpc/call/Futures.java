package io.flotilla.node.grpc.call;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.flotilla.node.outcome.Parts;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/** Ways to run a part of a call. */
public final class Futures {
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** Enough for an election, or for a coordinator to load its groups. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private Futures() {}

  /** Starts a part on another thread. Cancelling reaches it, or keeps it from starting. */
  public static <T> CompletableFuture<T> on(Executor thread, Supplier<CompletableFuture<T>> part) {
    CompletableFuture<T> result = new CompletableFuture<>();
    thread.execute(
        () -> {
          if (!result.isDone()) {
            CompletableFuture<T> started = Parts.attempt(part);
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

  /**
   * Tries something that is safe to repeat for a moment, so that a simple caller need not. Once an
   * attempt has left the outcome open, no later refusal closes it.
   */
  public static <T> CompletableFuture<T> persist(
      ScheduledExecutorService timer, Supplier<CompletableFuture<T>> part) {
    CompletableFuture<T> result = new CompletableFuture<>();
    persist(timer, part, result, System.nanoTime() + PATIENCE.toNanos(), false);
    return result;
  }

  private static <T> void persist(
      ScheduledExecutorService timer,
      Supplier<CompletableFuture<T>> part,
      CompletableFuture<T> result,
      long untilNanos,
      boolean inDoubt) {
    if (result.isCancelled()) {
      // The caller has moved on, and a late repeat could undo what it has done since.
      return;
    }
    Parts.attempt(part)
        .whenComplete(
            (value, cause) -> {
              if (cause == null) {
                result.complete(value);
                return;
              }
              Refusal refusal = inDoubt ? Refusal.of(cause).inDoubt() : Refusal.of(cause);
              if (refusal.failure().getRetriable() && System.nanoTime() - untilNanos < 0) {
                timer.schedule(
                    () ->
                        persist(
                            timer, part, result, untilNanos, refusal.failure().getOutcomeUnknown()),
                    PAUSE.toMillis(),
                    MILLISECONDS);
              } else {
                result.completeExceptionally(refusal);
              }
            });
  }
}
