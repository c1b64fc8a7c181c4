package io.flotilla.node.grpc.call;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.outcome.Parts;
import io.flotilla.v1.CommonProto.Failure;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Takes a request to the node that can answer it. It goes over the connections between the nodes,
 * since the addresses that clients are told may mean nothing to a node. Safe to use from any
 * thread, once all routes are added.
 */
public final class Relay {
  /** The first byte of each message, which tells it from the other calls between nodes. */
  public static final byte FORMAT_VERSION = (byte) 0x80;

  /** The largest batch, and room for what surrounds it. */
  public static final int MAX_MESSAGE_BYTES = ReplicatedLog.MAX_BATCH_BYTES + (256 << 10);

  /** Longer than any answer waits. A node that is gone fails its calls much sooner. */
  private static final Duration TIMEOUT = Duration.ofSeconds(40);

  private final int selfId;
  private final LogHost host;
  private final Executor worker;
  private final Map<String, Function<Any, CompletableFuture<? extends Message>>> routes =
      new HashMap<>();

  /** Asks one node, which may be this one. */
  public interface Route<Q, R> {
    CompletableFuture<R> ask(int nodeId, Q request);
  }

  public Relay(int selfId, LogHost host, Executor worker) {
    this.selfId = selfId;
    this.host = host;
    this.worker = worker;
  }

  /** Says how this node answers the requests of one type. Every node has the same routes. */
  public <Q extends Message, R extends Message> Route<Q, R> route(
      Q requestType, R responseType, Function<Q, CompletableFuture<R>> here) {
    routes.put(
        Any.pack(requestType).getTypeUrl(), request -> here.apply(unpack(request, requestType)));
    return (nodeId, request) ->
        Parts.attempt(
            () -> nodeId == selfId ? here.apply(request) : call(nodeId, request, responseType));
  }

  /** Answers another node's request, with a response or a {@link Failure}. */
  public CompletableFuture<byte[]> answer(byte[] bytes) {
    Any request = decode(bytes);
    Function<Any, CompletableFuture<? extends Message>> route = routes.get(request.getTypeUrl());
    if (route == null) {
      throw new IllegalArgumentException("This node does not know " + request.getTypeUrl() + ".");
    }
    return Parts.attempt(() -> route.apply(request).thenApplyAsync(Relay::encode, worker))
        .exceptionally(cause -> encode(Refusal.of(cause).failure()));
  }

  private <R extends Message> CompletableFuture<R> call(
      int nodeId, Message request, R responseType) {
    return host.call(nodeId, encode(request), TIMEOUT)
        .thenApplyAsync(
            bytes -> {
              Any response = decode(bytes);
              if (response.isSameTypeAs(Failure.getDefaultInstance())) {
                throw new Refusal(unpack(response, Failure.getDefaultInstance()));
              }
              return unpack(response, responseType);
            },
            worker);
  }

  private static byte[] encode(Message message) {
    if (message.getSerializedSize() > MAX_MESSAGE_BYTES) {
      throw Refusal.of(
          Failure.Reason.RECORD_TOO_LARGE,
          "A message has at most " + MAX_MESSAGE_BYTES + " bytes.");
    }
    return ByteString.copyFrom(new byte[] {FORMAT_VERSION})
        .concat(Any.pack(message).toByteString())
        .toByteArray();
  }

  private static Any decode(byte[] bytes) {
    try {
      return Any.parser().parseFrom(bytes, 1, bytes.length - 1);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <M extends Message> M unpack(Any packed, M type) {
    try {
      return packed.unpackSameTypeAs(type);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }
}
