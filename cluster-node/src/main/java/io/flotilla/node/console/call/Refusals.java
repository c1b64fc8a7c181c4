package io.flotilla.node.console.call;

import io.flotilla.log.LogException;
import io.flotilla.node.coordinator.CoordinatorException;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.http.HttpRefusal;
import io.flotilla.node.outcome.Causes;
import io.flotilla.node.partition.PartitionException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;

/** The status for each refusal of the layers below. Anything else is a fault, and is passed on. */
public final class Refusals {
  private Refusals() {}

  /** The same outcome on the given thread, with any refusal as an {@link HttpRefusal}. */
  public static <T> CompletableFuture<T> explained(CompletableFuture<T> outcome, Executor thread) {
    return outcome.handleAsync(
        (value, failure) -> {
          if (failure != null) {
            throw of(failure);
          }
          return value;
        },
        thread);
  }

  /**
   * @throws CompletionException if the failure is no refusal
   */
  static HttpRefusal of(Throwable failure) {
    Throwable cause = Causes.unwrap(failure);
    String sentence = String.valueOf(cause.getMessage());
    if (cause instanceof HttpRefusal refusal) {
      return refusal;
    }
    if (cause instanceof GroupException refusal) {
      return new HttpRefusal(
          refusal.reason() == GroupException.Reason.UNKNOWN_GROUP ? 404 : 400, sentence);
    }
    if (cause instanceof LogException
        || cause instanceof PartitionException
        || cause instanceof CoordinatorException) {
      return new HttpRefusal(503, sentence);
    }
    if (cause instanceof TimeoutException) {
      return new HttpRefusal(503, "The node had no answer in time.");
    }
    throw new CompletionException(cause);
  }
}
