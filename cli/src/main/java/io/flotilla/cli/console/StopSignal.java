package io.flotilla.cli.console;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ctrl-C or SIGTERM, for a command that has something to finish first. Safe from any thread. */
public final class StopSignal {
  private static final Duration GRACE = Duration.ofSeconds(10);
  private static final int INTERRUPTED = 130;

  private final CountDownLatch raised = new CountDownLatch(1);
  private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
  private volatile boolean heeded;

  /** From now on a signal only asks the command to stop. Before, it ends the process at once. */
  public StopSignal heed() {
    heeded = true;
    return this;
  }

  public void raise() {
    raised.countDown();
  }

  public boolean isRaised() {
    return raised.getCount() == 0;
  }

  /** Waits for at most this long, and says whether the command should stop. */
  public boolean await(Duration time) {
    try {
      return raised.await(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  /** Ends the process with the command's status, whether or not a signal has come. */
  public void exit(int status) {
    exitStatus.complete(status);
    System.exit(status);
  }

  /** Makes this the signal of the process. */
  void install() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::onShutdown, "flotilla-signal"));
  }

  private void onShutdown() {
    if (heeded) {
      raise();
      exitStatus.completeOnTimeout(INTERRUPTED, GRACE.toMillis(), TimeUnit.MILLISECONDS);
      Runtime.getRuntime().halt(exitStatus.join());
    }
  }
}
