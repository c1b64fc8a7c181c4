package io.flotilla.node.cluster.core;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/**
 * Waits for conditions on the image, on leaders and on who is reachable. They are tested when one
 * of those changes, and never polled. Owned by the core thread.
 */
final class Waits {
  private record Wait(BooleanSupplier condition, CompletableFuture<Boolean> met) {}

  private final CoreThread thread;
  private final Set<Wait> waiting = new LinkedHashSet<>();

  Waits(CoreThread thread) {
    this.thread = thread;
  }

  /** Completes on the core thread: with true once the condition holds, or false at the timeout. */
  CompletableFuture<Boolean> until(BooleanSupplier condition, Duration timeout) {
    if (condition.getAsBoolean()) {
      return CompletableFuture.completedFuture(true);
    }
    Wait wait = new Wait(condition, new CompletableFuture<>());
    waiting.add(wait);
    Future<?> timer = thread.schedule(timeout, () -> end(wait, false));
    wait.met.thenRun(() -> timer.cancel(false));
    return wait.met;
  }

  void recheck() {
    for (Wait wait : List.copyOf(waiting)) {
      if (wait.condition.getAsBoolean()) {
        end(wait, true);
      }
    }
  }

  private void end(Wait wait, boolean met) {
    waiting.remove(wait);
    wait.met.complete(met);
  }
}
