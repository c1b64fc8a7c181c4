package io.flotilla.node.cluster.core;

import io.flotilla.node.cluster.decision.Answer;
import io.flotilla.node.cluster.decision.Command;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/**
 * Gives out producer ids from a block that is reserved in the metadata. What is left of a block
 * when the node stops is never used. Owned by the core thread.
 */
final class ProducerIds {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final Proposer proposer;
  private final Queue<CompletableFuture<Long>> waiting = new ArrayDeque<>();
  private long next;
  private long end;
  private boolean reserving;

  ProducerIds(Proposer proposer) {
    this.proposer = proposer;
  }

  CompletableFuture<Long> next() {
    CompletableFuture<Long> id = new CompletableFuture<>();
    waiting.add(id);
    serve();
    return id;
  }

  private void serve() {
    while (next < end && !waiting.isEmpty()) {
      waiting.remove().complete(next++);
    }
    if (!waiting.isEmpty() && !reserving) {
      reserve();
    }
  }

  private void reserve() {
    reserving = true;
    proposer
        .propose(new Command.ReserveProducerIds(), false, Deadline.after(TIMEOUT))
        .thenApply(reply -> (Answer.ProducerIds) reply.answer())
        .whenComplete(
            (block, failure) -> {
              reserving = false;
              if (failure == null) {
                next = block.first();
                end = block.first() + block.count();
                serve();
              } else {
                while (!waiting.isEmpty()) {
                  waiting.remove().completeExceptionally(failure);
                }
              }
            });
  }
}
