package io.flotilla.client.consume;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.flotilla.client.FlotillaException;
import io.flotilla.client.link.Failures;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** Brings answers from the network thread to the thread that uses the consumer. */
final class Inbox {
  /** Bounded by the calls that a consumer has under way. */
  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

  /** Handles the outcome of a call at a later {@link #run}. */
  <T> void after(
      CompletableFuture<T> call,
      java.util.function.Consumer<T> onAnswer,
      java.util.function.Consumer<FlotillaException> onFailure) {
    call.whenComplete(
        (answer, failure) -> {
          if (!call.isCancelled()) {
            tasks.add(
                failure == null
                    ? () -> onAnswer.accept(answer)
                    : () -> onFailure.accept(Failures.of(failure)));
          }
        });
  }

  /** Ends a wait. For any thread. */
  void ring() {
    if (tasks.isEmpty()) {
      tasks.add(() -> {});
    }
  }

  /** Handles all that has come, and waits first if nothing has. */
  void run(long waitNanos) {
    try {
      for (Runnable task = tasks.poll(waitNanos, NANOSECONDS); task != null; task = tasks.poll()) {
        task.run();
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted(false);
    }
  }
}
