package io.flotilla.log.replica;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.log.LogException;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.CompletableFuture;

/**
 * One producer's batch on its way into a log. It owns a reference to the batch until it is packed.
 */
record Request(
    ByteBuf batch,
    AppendOptions options,
    Runnable onRetry,
    long deadlineNanos,
    CompletableFuture<Long> result) {
  boolean needsReplicas() {
    return options.acks() == Acks.ALL;
  }

  void refuse(LogException refusal) {
    batch.release();
    result.completeExceptionally(refusal);
  }
}
