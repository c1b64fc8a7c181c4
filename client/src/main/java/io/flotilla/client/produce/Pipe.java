package io.flotilla.client.produce;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.UnsafeByteOperations;
import io.flotilla.client.Acks;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.link.Failures;
import io.flotilla.client.link.Link;
import io.flotilla.client.link.Loop;
import io.flotilla.client.link.Messages;
import io.flotilla.v1.RecordServiceGrpc;
import io.flotilla.v1.RecordsProto;
import io.flotilla.v1.RecordsProto.Batch;
import io.flotilla.v1.RecordsProto.ProduceRequest;
import io.flotilla.v1.RecordsProto.ProduceResponse;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One Produce stream to one node, with its unanswered requests. Owned by the network thread. */
final class Pipe {
  private static final int REQUEST_BYTES = 1 << 20;
  private static final int MAX_UNANSWERED = 8;

  /** With more requests under way, a batch that is not full does better to wait and grow. */
  private static final int MAX_UNANSWERED_FOR_PARTIAL = 2;

  private static final long STALL_NANOS = SECONDS.toNanos(1);

  /** Hears what becomes of the batches, on the network thread. */
  interface Listener {
    void written(PendingBatch batch, long baseOffset);

    void failed(PendingBatch batch, FlotillaException failure);

    void ended(String address);

    /** The pipe has room again. This one may come on any thread. */
    void changed();
  }

  private final String address;
  private final Acks acks;
  private final Loop loop;
  private final Listener listener;
  private final ClientCall<ProduceRequest, ProduceResponse> call;
  private final Deque<List<PendingBatch>> unanswered = new ArrayDeque<>();
  private final CompletableFuture<FlotillaException> ended = new CompletableFuture<>();
  private ProduceRequest.Builder request;
  private List<PendingBatch> loaded = new ArrayList<>();
  private int loadedBytes;
  private long progressNanos = System.nanoTime();

  Pipe(Link link, String address, Acks acks, Listener listener) {
    this.address = address;
    this.acks = acks;
    this.loop = link.loop();
    this.listener = listener;
    request = newRequest();
    call = link.nodes().newCall(address, RecordServiceGrpc.getProduceMethod(), CallOptions.DEFAULT);
    call.start(new Events(), new Metadata());
    call.request(Integer.MAX_VALUE);
  }

  /** Why the stream is over, if it is. */
  @Nullable FlotillaException end() {
    return ended.getNow(null);
  }

  /** Nothing is given to a stream that is not connected, so such a failure leaves no doubt. */
  boolean hasRoom() {
    return !ended.isDone() && unanswered.size() < MAX_UNANSWERED && call.isReady();
  }

  boolean takesPartialBatches() {
    return unanswered.size() < MAX_UNANSWERED_FOR_PARTIAL;
  }

  /** Whether the node has kept the stream waiting for so long that it may be gone. */
  boolean isStalled(long nowNanos) {
    return (!unanswered.isEmpty() || !hasRoom()) && nowNanos - progressNanos > STALL_NANOS;
  }

  void load(Lane.Departure departure) {
    if (loadedBytes + departure.bytes().remaining() > REQUEST_BYTES) {
      send();
    }
    loaded.add(departure.batch());
    loadedBytes += departure.bytes().remaining();
    request.addBatches(
        Batch.newBuilder()
            .setPartition(Messages.refOf(departure.batch().lane.partition()))
            .setEncoded(UnsafeByteOperations.unsafeWrap(departure.bytes())));
  }

  void send() {
    if (loaded.isEmpty()) {
      return;
    }
    List<PendingBatch> sent = loaded;
    call.sendMessage(request.build());
    request = newRequest();
    loaded = new ArrayList<>();
    loadedBytes = 0;
    if (unanswered.isEmpty()) {
      progressNanos = System.nanoTime();
    }
    if (acks == Acks.NONE) {
      sent.forEach(batch -> listener.written(batch, -1));
    } else {
      unanswered.add(sent);
    }
  }

  /** Completes once the node has dealt with all that was sent, or the stream has failed. */
  CompletableFuture<?> finish() {
    if (!ended.isDone()) {
      call.halfClose();
    }
    return ended;
  }

  void abort(FlotillaException cause) {
    if (ended.complete(cause)) {
      call.cancel(cause.getMessage(), null);
      progressNanos = System.nanoTime();
      FlotillaException inDoubt = Failures.withOutcome(cause, true);
      while (!unanswered.isEmpty()) {
        unanswered.removeFirst().forEach(batch -> listener.failed(batch, inDoubt));
      }
      listener.ended(address);
    }
  }

  private void answered(ProduceResponse response) {
    if (ended.isDone()) {
      return;
    }
    progressNanos = System.nanoTime();
    List<PendingBatch> batches = unanswered.removeFirst();
    for (int i = 0; i < batches.size(); i++) {
      RecordsProto.Receipt receipt = response.getReceipts(i);
      if (receipt.hasFailure()) {
        listener.failed(batches.get(i), Failures.of(receipt.getFailure()));
      } else {
        listener.written(batches.get(i), receipt.getOffset());
      }
    }
    listener.changed();
  }

  private ProduceRequest.Builder newRequest() {
    return ProduceRequest.newBuilder()
        .setLeaderOnly(true)
        .setAcks(
            switch (acks) {
              case NONE -> RecordsProto.Acks.ACKS_NONE;
              case LEADER -> RecordsProto.Acks.ACKS_LEADER;
              case ALL -> RecordsProto.Acks.ACKS_ALL;
            });
  }

  private final class Events extends ClientCall.Listener<ProduceResponse> {
    @Override
    public void onMessage(ProduceResponse response) {
      loop.execute(() -> answered(response));
    }

    @Override
    public void onReady() {
      listener.changed();
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      loop.execute(() -> abort(Failures.ofCall(status.asRuntimeException(trailers), address)));
    }
  }
}
