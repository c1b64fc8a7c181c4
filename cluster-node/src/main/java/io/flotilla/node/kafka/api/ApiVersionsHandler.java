package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiVersionsRequest;

/** Lists what the handlers declare, so that nothing is advertised that has no handler. */
final class ApiVersionsHandler extends Handler<ApiVersionsRequestData> {
  private final Cluster cluster;
  private final Collection<Handler<?>> handlers;

  ApiVersionsHandler(Cluster cluster, Collection<Handler<?>> handlers) {
    super(ApiKeys.API_VERSIONS, ApiVersionsRequestData.class, 0, 5);
    this.cluster = cluster;
    this.handlers = handlers;
  }

  @Override
  CompletableFuture<ApiVersionsResponseData> answer(ApiVersionsRequestData body, Request request) {
    ApiVersionsResponseData reply = new ApiVersionsResponseData();
    if (!serves(request.version())) {
      // The client tries again within this range (KIP-511).
      reply.setErrorCode(Errors.UNSUPPORTED_VERSION.code()).apiKeys().add(rangeOf(this));
    } else if (!new ApiVersionsRequest(body, request.version()).isValid()) {
      reply.setErrorCode(Errors.INVALID_REQUEST.code());
    } else if (isMeantForAnotherNode(body)) {
      reply.setErrorCode(Errors.REBOOTSTRAP_REQUIRED.code());
    } else {
      handlers.forEach(handler -> reply.apiKeys().add(rangeOf(handler)));
    }
    return completedFuture(reply);
  }

  /** An address may pass to another node or cluster while a client remembers it (KIP-1242). */
  private boolean isMeantForAnotherNode(ApiVersionsRequestData body) {
    return body.clusterId() != null
        && !(body.clusterId().equals(cluster.clusterId()) && body.nodeId() == cluster.nodeId());
  }

  private static ApiVersion rangeOf(Handler<?> handler) {
    return new ApiVersion()
        .setApiKey(handler.api().id)
        .setMinVersion(handler.advertisedMinVersion())
        .setMaxVersion(handler.maxVersion());
  }
}
