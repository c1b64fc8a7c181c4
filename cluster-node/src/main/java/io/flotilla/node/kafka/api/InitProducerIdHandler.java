package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Gives an idempotent producer a fresh id. Transactional ids are refused. */
final class InitProducerIdHandler extends Handler<InitProducerIdRequestData> {
  private final Cluster cluster;

  InitProducerIdHandler(Cluster cluster) {
    super(ApiKeys.INIT_PRODUCER_ID, InitProducerIdRequestData.class, 0, 5);
    this.cluster = cluster;
  }

  @Override
  CompletableFuture<InitProducerIdResponseData> answer(
      InitProducerIdRequestData body, Request request) {
    if (body.transactionalId() != null) {
      // This reply has no room for a sentence. Clients report this error and do not retry.
      return completedFuture(refused(Errors.UNSUPPORTED_VERSION));
    }
    if ((body.producerId() == -1) != (body.producerEpoch() == -1)) {
      return completedFuture(refused(Errors.INVALID_REQUEST));
    }
    return cluster
        .nextProducerId()
        .thenApply(new InitProducerIdResponseData()::setProducerId)
        .exceptionally(InitProducerIdHandler::failed);
  }

  /** Every client retries the error that Kafka gives while it waits for a block of ids. */
  private static InitProducerIdResponseData failed(Throwable failure) {
    Errors error = Refusal.of(failure).error();
    return refused(error == Errors.REQUEST_TIMED_OUT ? Errors.COORDINATOR_LOAD_IN_PROGRESS : error);
  }

  private static InitProducerIdResponseData refused(Errors error) {
    return new InitProducerIdResponseData().setErrorCode(error.code()).setProducerEpoch((short) -1);
  }
}
