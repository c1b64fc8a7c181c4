package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.flotilla.node.groups.Groups;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.outcome.Parts;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.FindCoordinatorResponseData.Coordinator;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Names the node that coordinates each group. */
final class FindCoordinatorHandler extends Handler<FindCoordinatorRequestData> {
  private static final int FIRST_VERSION_WITH_MANY_KEYS = 4;
  private static final byte GROUP = 0;

  private final Groups groups;
  private final Brokers brokers;

  FindCoordinatorHandler(Groups groups, Brokers brokers) {
    super(ApiKeys.FIND_COORDINATOR, FindCoordinatorRequestData.class, 0, 6);
    this.groups = groups;
    this.brokers = brokers;
  }

  @Override
  CompletableFuture<FindCoordinatorResponseData> answer(
      FindCoordinatorRequestData body, Request request) {
    if (request.version() >= FIRST_VERSION_WITH_MANY_KEYS) {
      return Parts.all(
              body.coordinatorKeys().stream().map(key -> find(body.keyType(), key)).toList())
          .thenApply(new FindCoordinatorResponseData()::setCoordinators);
    }
    return find(body.keyType(), body.key())
        .thenApply(
            found ->
                new FindCoordinatorResponseData()
                    .setErrorCode(found.errorCode())
                    .setErrorMessage(found.errorMessage())
                    .setNodeId(found.nodeId())
                    .setHost(found.host())
                    .setPort(found.port()));
  }

  private CompletableFuture<Coordinator> find(byte keyType, String key) {
    CompletableFuture<Integer> nodeId =
        keyType == GROUP
            ? groups.locate(key)
            : failedFuture(
                new Refusal(
                    Errors.UNSUPPORTED_VERSION,
                    "Flotilla has no transactions and no share groups."));
    return nodeId
        .thenApply(this::addressOf)
        .exceptionally(FindCoordinatorHandler::failed)
        .thenApply(found -> found.setKey(key));
  }

  private Coordinator addressOf(int nodeId) {
    return brokers.registered().stream()
        .filter(broker -> broker.id() == nodeId)
        .map(
            it ->
                new Coordinator()
                    .setNodeId(nodeId)
                    .setHost(it.host())
                    .setPort(it.port())
                    .setErrorMessage(null))
        .findAny()
        .orElseThrow(
            () ->
                new Refusal(
                    Errors.COORDINATOR_NOT_AVAILABLE, "Node " + nodeId + " lacks this listener."));
  }

  private static Coordinator failed(Throwable failure) {
    Refusal refusal = Refusal.of(failure);
    return new Coordinator()
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage())
        .setNodeId(-1)
        .setPort(-1);
  }
}
