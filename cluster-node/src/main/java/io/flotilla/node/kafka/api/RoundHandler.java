package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/**
 * Answers a request that waits for a group's other members. If memory is short it is told to come
 * again, since the members that it waits for may be the ones that get none.
 */
abstract class RoundHandler<Q extends ApiMessage> extends Handler<Q> {
  private CompletableFuture<?> waiting = completedFuture(true);

  RoundHandler(ApiKeys api, Class<Q> requestType, int minVersion, int maxVersion) {
    super(api, requestType, minVersion, maxVersion);
  }

  final <T> CompletableFuture<T> interruptibly(CompletableFuture<T> round) {
    CompletableFuture<T> wait = round.copy();
    waiting = wait;
    return wait;
  }

  @Override
  final void stopWaiting() {
    if (!waiting.isDone()) {
      waiting.completeExceptionally(new Refusal(Errors.REBALANCE_IN_PROGRESS, null));
    }
  }
}
