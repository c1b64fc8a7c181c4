package io.flotilla.node.console.report;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares one report between the requests that come while it is made or just after, so that many
 * browsers cost the cluster little more than one. Owned by the console's worker.
 */
final class Recent<T> {
  private static final Duration FRESH = Duration.ofMillis(500);

  private final Supplier<CompletableFuture<T>> maker;
  private @Nullable CompletableFuture<T> latest;
  private long startedNanos;

  Recent(Supplier<CompletableFuture<T>> maker) {
    this.maker = maker;
  }

  CompletableFuture<T> get() {
    long nowNanos = System.nanoTime();
    if (latest == null || (latest.isDone() && nowNanos - startedNanos > FRESH.toNanos())) {
      startedNanos = nowNanos;
      latest = maker.get();
    }
    return latest;
  }
}
