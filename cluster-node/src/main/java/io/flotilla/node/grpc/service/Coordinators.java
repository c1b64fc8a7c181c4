package io.flotilla.node.grpc.service;

import com.google.protobuf.Message;
import io.flotilla.node.grpc.call.Futures;
import io.flotilla.node.grpc.call.Relay;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Makes methods that are answered on the node that coordinates their group. */
record Coordinators(Backend backend, Relay relay) {
  /** All of them are safe to repeat, so each outlasts a change of coordinator. */
  <Q extends Message, R extends Message> Function<Q, CompletableFuture<R>> method(
      Q requestType,
      R responseType,
      Function<Q, String> groupOf,
      Function<Q, CompletableFuture<R>> here) {
    Relay.Route<Q, R> route = relay.route(requestType, responseType, here);
    return request ->
        Futures.persist(
            backend.threads().worker(),
            () ->
                backend
                    .groups()
                    .locate(groupOf.apply(request))
                    .thenCompose(nodeId -> route.ask(nodeId, request)));
  }
}
