package io.flotilla.node.outcome;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The parts of a request, each of which succeeds or fails by itself. */
public final class Parts {
  private Parts() {}

  /** Runs one part, so that what it throws fails that part and no other. */
  public static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> part) {
    try {
      return part.get();
    } catch (RuntimeException e) {
      return failedFuture(e);
    }
  }

  /** The results of all the parts, in their order. */
  public static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> parts) {
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> parts.stream().map(CompletableFuture::join).toList());
  }
}
