package io.flotilla.node.grpc.call;

import io.flotilla.v1.CommonProto.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the bytes of messages that the node is holding. At its limit, those who can wait do. At
 * twice the limit, the others are refused. Safe to use from any thread.
 */
public final class Backlog {
  private final long limitBytes;
  private final AtomicLong heldBytes = new AtomicLong();

  public Backlog(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public boolean isFull() {
    return heldBytes.get() >= limitBytes;
  }

  /** Throws a {@link Refusal} if the node can take on no more. */
  public void checkRoom() {
    if (heldBytes.get() / 2 >= limitBytes) {
      throw Refusal.of(
          Failure.Reason.UNAVAILABLE, "The node has too many records in transit: try again.");
    }
  }

  /** Counts the bytes until the future completes. */
  public void hold(int bytes, CompletableFuture<?> released) {
    heldBytes.addAndGet(bytes);
    released.whenComplete((result, failure) -> heldBytes.addAndGet(-bytes));
  }
}
