package io.flotilla.chaos.cluster;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** Does something for several nodes at the same moment, on a thread for each. */
public final class Parallel {
  private Parallel() {}

  /** Waits for every task, even when interrupted, and then throws the first failure. */
  public static <T> List<T> map(List<Integer> ids, IntFunction<T> task) {
    Executor threads = work -> new Thread(work, "chaos-parallel").start();
    List<CompletableFuture<T>> results =
        ids.stream()
            .map(id -> CompletableFuture.supplyAsync(() -> task.apply(id), threads))
            .toList();
    try {
      CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    return results.stream().map(CompletableFuture::join).toList();
  }

  static void forEach(List<Integer> ids, IntConsumer task) {
    map(
        ids,
        id -> {
          task.accept(id);
          return id;
        });
  }
}
