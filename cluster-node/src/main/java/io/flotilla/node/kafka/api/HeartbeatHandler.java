package io.flotilla.node.kafka.api;

import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.kafka.wire.Request;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Keeps a classic member alive, and tells it when to join again. */
final class HeartbeatHandler extends Handler<HeartbeatRequestData> {
  private final Groups groups;

  HeartbeatHandler(Groups groups) {
    super(ApiKeys.HEARTBEAT, HeartbeatRequestData.class, 0, 4);
    this.groups = groups;
  }

  @Override
  CompletableFuture<HeartbeatResponseData> answer(HeartbeatRequestData body, Request request) {
    return groups
        .heartbeat(
            body.groupId(), new Claim(body.memberId(), body.groupInstanceId(), body.generationId()))
        .thenApply(rejoin -> rejoin ? Errors.REBALANCE_IN_PROGRESS : Errors.NONE)
        .exceptionally(HeartbeatHandler::failed)
        .thenApply(error -> new HeartbeatResponseData().setErrorCode(error.code()));
  }

  /** Clients do not expect a loading coordinator here. As in Kafka, they are told to carry on. */
  private static Errors failed(Throwable failure) {
    Errors error = Refusal.of(failure).error();
    return error == Errors.COORDINATOR_LOAD_IN_PROGRESS ? Errors.NONE : error;
  }
}
