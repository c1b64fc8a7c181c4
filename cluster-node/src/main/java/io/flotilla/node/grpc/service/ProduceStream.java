package io.flotilla.node.grpc.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.partition.Appender;
import io.flotilla.v1.RecordsProto;
import io.flotilla.v1.RecordsProto.ProduceRequest;
import io.flotilla.v1.RecordsProto.ProduceResponse;
import io.flotilla.v1.RecordsProto.Receipt;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/**
 * One call of Produce. Owned by its connection's loop.
 *
 * <p>Requests that can be appended here as they are overlap. After one that has to be encoded or
 * passed on, the stream reads no further until it is answered, so nothing overtakes it.
 */
final class ProduceStream implements StreamObserver<ProduceRequest> {
  private static final int MAX_UNANSWERED = 32;

  private record Pending(
      CompletableFuture<ProduceResponse> response, boolean silent, boolean overlaps) {}

  private final Writes writes;
  private final ServerCallStreamObserver<ProduceResponse> caller;
  private final EventExecutor loop;
  private final Executor worker;
  private final Appender appender;
  private final Deque<Pending> unanswered = new ArrayDeque<>();
  private boolean reading;
  private boolean lastRequestCame;
  private boolean over;

  private ProduceStream(
      Writes writes,
      ServerCallStreamObserver<ProduceResponse> caller,
      EventExecutor loop,
      Executor worker) {
    this.writes = writes;
    this.caller = caller;
    this.loop = loop;
    this.worker = worker;
    this.appender = writes.appenderOn(loop);
  }

  static ProduceStream open(
      Writes writes,
      ServerCallStreamObserver<ProduceResponse> caller,
      EventExecutor loop,
      Executor worker) {
    ProduceStream stream = new ProduceStream(writes, caller, loop, worker);
    caller.disableAutoRequest();
    caller.setOnReadyHandler(stream::advance);
    caller.setOnCancelHandler(() -> stream.over = true);
    loop.execute(stream::advance);
    return stream;
  }

  @Override
  public void onNext(ProduceRequest request) {
    reading = false;
    if (over) {
      return;
    }
    boolean here = writes.isForHere(request);
    CompletableFuture<ProduceResponse> response =
        here
            ? writes.here(request, appender)
            : completedFuture(request).thenComposeAsync(writes::anywhere, worker);
    unanswered.add(new Pending(response, request.getAcks() == RecordsProto.Acks.ACKS_NONE, here));
    response.whenCompleteAsync((done, fault) -> advance(), loop);
    advance();
  }

  @Override
  public void onCompleted() {
    lastRequestCame = true;
    advance();
  }

  @Override
  public void onError(Throwable cancelled) {
    over = true;
  }

  private void advance() {
    while (!over && !unanswered.isEmpty() && unanswered.getFirst().response().isDone()) {
      answer(unanswered.removeFirst());
    }
    if (over) {
      return;
    }
    if (lastRequestCame && unanswered.isEmpty()) {
      over = true;
      caller.onCompleted();
    } else if (!reading && caller.isReady() && (unanswered.isEmpty() || hasRoom())) {
      reading = true;
      caller.request(1);
    }
  }

  private boolean hasRoom() {
    return unanswered.getLast().overlaps()
        && unanswered.size() < MAX_UNANSWERED
        && !writes.isBusy();
  }

  private void answer(Pending pending) {
    try {
      ProduceResponse response = pending.response().join();
      if (!pending.silent()) {
        caller.onNext(response);
        return;
      }
      for (Receipt receipt : response.getReceiptsList()) {
        if (receipt.hasFailure()) {
          throw new Refusal(receipt.getFailure());
        }
      }
    } catch (Refusal | CompletionException e) {
      over = true;
      caller.onError(Refusal.of(e).toStatus());
    }
  }
}
