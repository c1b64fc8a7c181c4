package io.flotilla.node.grpc.call;

import com.google.protobuf.MessageLite;
import io.flotilla.node.outcome.Parts;
import io.flotilla.node.traffic.Traffic;
import io.grpc.Grpc;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Builds a service from functions, whose futures are cancelled if the caller leaves. Every method
 * of the contract is bound through this class, and gRPC refuses to build a service that lacks one.
 */
public final class Methods {

  private final ServerServiceDefinition.Builder service;
  private final Executor worker;
  private final Backlog replies;
  private final ErrorCounter errors;

  /** What the transport knows about a call. */
  public record Caller(String host) {}

  /** Unary responses count as {@code replies} until the caller has taken them. */
  public Methods(ServiceDescriptor service, Executor worker, Backlog replies, Traffic traffic) {

    this.service = ServerServiceDefinition.builder(service);
    this.worker = worker;
    this.replies = replies;
    errors = new ErrorCounter(traffic);
  }

  /** A method that is answered on the worker. */
  public <Q, R extends MessageLite> Methods unary(
      MethodDescriptor<Q, R> method, Function<Q, CompletableFuture<R>> answer) {
    return unaryWithCaller(method, (request, caller) -> answer.apply(request));
  }

  public <Q, R extends MessageLite> Methods unaryWithCaller(
      MethodDescriptor<Q, R> method, BiFunction<Q, Caller, CompletableFuture<R>> answer) {
    return bind(
        method, (request, caller) -> Futures.on(worker, () -> answer.apply(request, caller)));
  }

  /** A method that starts on its connection's loop. */
  public <Q, R extends MessageLite> Methods unaryOnLoop(
      MethodDescriptor<Q, R> method, Function<Q, CompletableFuture<R>> answer) {
    return bind(method, (request, caller) -> answer.apply(request));
  }

  /** A method that answers one request with a stream. It starts on its connection's loop. */
  public <Q, R> Methods serverStream(
      MethodDescriptor<Q, R> method, BiConsumer<Q, ServerCallStreamObserver<R>> start) {
    service.addMethod(
        method,
        ServerCalls.asyncServerStreamingCall(
            (request, responses) ->
                start.accept(request, (ServerCallStreamObserver<R>) responses)));
    return this;
  }

  /** A method with a stream each way. It starts on its connection's loop. */
  public <Q, R> Methods bothStreams(
      MethodDescriptor<Q, R> method,
      Function<ServerCallStreamObserver<R>, StreamObserver<Q>> start) {
    service.addMethod(
        method,
        ServerCalls.asyncBidiStreamingCall(
            responses -> start.apply((ServerCallStreamObserver<R>) responses)));
    return this;
  }

  public ServerServiceDefinition build() {
    // Outside the bound on requests, messages are plain bytes.
    ServerServiceDefinition bounded =
        BoundedRequests.around(ServerInterceptors.intercept(service.build(), errors::watchParts));
    return ServerInterceptors.intercept(bounded, errors::watchEnd);
  }

  private <Q, R extends MessageLite> Methods bind(
      MethodDescriptor<Q, R> method, BiFunction<Q, Caller, CompletableFuture<R>> answer) {
    service.addMethod(
        method,
        (call, headers) ->
            ServerCalls.<Q, R>asyncUnaryCall(
                    (request, response) ->
                        reply(
                            Parts.attempt(() -> answer.apply(request, callerOf(call))),
                            (ServerCallStreamObserver<R>) response))
                .startCall(call, headers));
    return this;
  }

  private <R extends MessageLite> void reply(
      CompletableFuture<R> answer, ServerCallStreamObserver<R> caller) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    caller.setOnCloseHandler(() -> over.complete(null));
    caller.setOnCancelHandler(
        () -> {
          over.complete(null);
          answer.cancel(false);
        });
    answer.whenComplete(
        (response, cause) -> {
          if (cause == null) {
            replies.hold(response.getSerializedSize(), over);
            caller.onNext(response);
            caller.onCompleted();
          } else if (!answer.isCancelled()) {
            caller.onError(Refusal.of(cause).toStatus());
          }
        });
  }

  private static Caller callerOf(ServerCall<?, ?> call) {
    SocketAddress remote = call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR);
    return new Caller(
        remote instanceof InetSocketAddress address ? address.getAddress().toString() : "");
  }
}
