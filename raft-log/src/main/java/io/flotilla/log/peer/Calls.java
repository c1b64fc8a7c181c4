package io.flotilla.log.peer;

import io.flotilla.log.HostListener;
import io.flotilla.log.LogException;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.message.Message;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Carries requests between the owners of two hosts. It belongs to the host's event loop. */
public final class Calls {
  private final int selfId;
  private final HostLoop loop;
  private final HostListener listener;

  public Calls(int selfId, HostLoop loop, HostListener listener) {
    this.selfId = selfId;
    this.loop = loop;
    this.listener = listener;
  }

  /** Sends a request, through a session unless the node is this one or cannot be reached. */
  public void call(
      int nodeId,
      @Nullable Session session,
      byte[] request,
      Duration timeout,
      CompletableFuture<byte[]> result) {
    CompletableFuture<Message.Reply> reply;
    if (nodeId == selfId) {
      reply = Session.expiring(loop, nodeId, timeout);
      serve(selfId, 0, request).thenAcceptAsync(reply::complete, loop);
    } else if (session == null) {
      reply = CompletableFuture.failedFuture(Session.unreachable(nodeId));
    } else {
      reply = session.ask(id -> new Message.Call(id, Unpooled.wrappedBuffer(request)), timeout);
    }
    reply.whenComplete(
        (answered, failure) -> {
          if (!(answered instanceof Message.Answer answer)) {
            result.completeExceptionally(failure);
          } else if (answer.succeeded()) {
            result.complete(ByteBufUtil.getBytes(answer.body()));
          } else {
            result.completeExceptionally(
                new LogException(
                    LogException.Reason.UNREACHABLE,
                    "Node "
                        + nodeId
                        + " could not answer: "
                        + answer.body().toString(StandardCharsets.UTF_8)));
          }
        });
  }

  public void answer(Session session, Message.Call call) {
    serve(session.nodeId(), call.id(), ByteBufUtil.getBytes(call.body()))
        .thenAcceptAsync(session::send, loop);
  }

  private CompletableFuture<Message.Answer> serve(int fromNodeId, long id, byte[] request) {
    return listener
        .called(fromNodeId, request)
        .thenApply(
            body -> {
              if (body.length > ReplicatedLog.MAX_BATCH_BYTES) {
                throw new IllegalStateException(
                    "the answer has " + body.length + " bytes, which is more than a frame takes");
              }
              return body;
            })
        .handle(
            (body, failure) ->
                new Message.Answer(
                    id,
                    failure == null,
                    Unpooled.wrappedBuffer(
                        failure == null
                            ? body
                            : String.valueOf(failure.getMessage())
                                .getBytes(StandardCharsets.UTF_8))));
  }
}
