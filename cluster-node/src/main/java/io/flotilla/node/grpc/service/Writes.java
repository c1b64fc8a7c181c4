package io.flotilla.node.grpc.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.grpc.call.Backlog;
import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.grpc.call.Relay;
import io.flotilla.node.outcome.Parts;
import io.flotilla.node.partition.Appender;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.Recompressor;
import io.flotilla.node.partition.Write;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.traffic.AckLevel;
import io.flotilla.v1.RecordsProto;
import io.flotilla.v1.RecordsProto.Batch;
import io.flotilla.v1.RecordsProto.CreateProducerIdResponse;
import io.flotilla.v1.RecordsProto.ProduceRequest;
import io.flotilla.v1.RecordsProto.ProduceResponse;
import io.flotilla.v1.RecordsProto.Receipt;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Appends the batches of a request, here or on their leaders. Safe to use from any thread. */
final class Writes {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Backend backend;
  private final Topics topics;
  private final Backlog backlog;
  private final Recompressor recompressor = new Recompressor();
  private final Relay.Route<ProduceRequest, ProduceResponse> leaders;

  Writes(Backend backend, Topics topics, Relay relay) {
    this.backend = backend;
    this.topics = topics;
    backlog = new Backlog(backend.settings().get(NodeSettings.QUEUED_MAX_REQUEST_BYTES));
    Executor worker = backend.threads().worker();
    leaders =
        relay.route(
            ProduceRequest.getDefaultInstance(),
            ProduceResponse.getDefaultInstance(),
            request ->
                completedFuture(request)
                    .thenComposeAsync(it -> here(it, appenderOn(worker)), worker));
  }

  CompletableFuture<CreateProducerIdResponse> createProducerId() {
    return backend
        .cluster()
        .nextProducerId()
        .thenApply(id -> CreateProducerIdResponse.newBuilder().setProducerId(id).build());
  }

  Appender appenderOn(Executor loop) {
    return new Appender(
        loop, backend.threads().codec(), recompressor, backend.clock(), backend.traffic());
  }

  /** Whether streams should wait with their next requests. */
  boolean isBusy() {
    return backlog.isFull();
  }

  /** Whether {@link #here} can take the request as it is. */
  boolean isForHere(ProduceRequest request) {
    for (Batch batch : request.getBatchesList()) {
      if (batch.getRecordsCount() > 0 || nodeFor(batch, request) != backend.cluster().nodeId()) {
        return false;
      }
    }
    return true;
  }

  /** Appends encoded batches that this node leads. Call it on the appender's loop. Never fails. */
  CompletableFuture<ProduceResponse> here(ProduceRequest request, Appender appender) {
    List<Write> writes = new ArrayList<>();
    List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
    for (Batch batch : request.getBatchesList()) {
      receipts.add(orRefused(batch, Parts.attempt(() -> prepare(batch, writes))));
    }
    appender.submit(writes, levelOf(request.getAcks()), TIMEOUT);
    return responseOf(request, receipts);
  }

  private static AckLevel levelOf(RecordsProto.Acks acks) {
    return switch (acks) {
      case ACKS_NONE -> AckLevel.NONE;
      case ACKS_LEADER -> AckLevel.LEADER;
      case ACKS_ALL, UNRECOGNIZED -> AckLevel.ALL;
    };
  }

  /** Encodes the batches, and takes each to its leader. Call it on the worker. Never fails. */
  CompletableFuture<ProduceResponse> anywhere(ProduceRequest request) {
    Map<Integer, Share> shares = new HashMap<>();
    List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
    for (Batch batch : request.getBatchesList()) {
      receipts.add(
          orRefused(
              batch,
              Parts.attempt(
                  () -> {
                    backlog.checkRoom();
                    Batch encoded = PlainRecords.encode(batch, backend.clock().millis());
                    return shares
                        .computeIfAbsent(nodeFor(batch, request), node -> new Share())
                        .add(encoded);
                  })));
    }
    shares.forEach((nodeId, share) -> share.send(nodeId, request.getAcks()));
    return responseOf(request, receipts);
  }

  private int nodeFor(Batch batch, ProduceRequest request) {
    return request.getLeaderOnly()
        ? backend.cluster().nodeId()
        : topics.leaderOf(batch.getPartition());
  }

  private CompletableFuture<Receipt> prepare(Batch batch, List<Write> writes) {
    backlog.checkRoom();
    LedPartition.refuseIfInternal(topics.of(batch.getPartition()));
    LedPartition partition = topics.led(batch.getPartition());
    // The log stamps the batch in place, and sends it on from outside the heap.
    ByteBuf bytes = ByteBufAllocator.DEFAULT.directBuffer(batch.getEncoded().size());
    bytes.writeBytes(batch.getEncoded().asReadOnlyByteBuffer());
    Write write = new Write(partition, backend.cluster().settings(partition.topic()), bytes);
    writes.add(write);
    int index = batch.getPartition().getPartition();
    return write
        .baseOffset()
        .thenApply(
            offset -> {
              Receipt.Builder receipt = Receipt.newBuilder().setPartition(index).setOffset(offset);
              long appendTime = write.appendTimeMillis();
              return (appendTime < 0 ? receipt : receipt.setAppendTimeMillis(appendTime)).build();
            });
  }

  private static CompletableFuture<Receipt> orRefused(
      Batch batch, CompletableFuture<Receipt> receipt) {
    int index = batch.getPartition().getPartition();
    return receipt.exceptionally(
        cause ->
            Receipt.newBuilder()
                .setPartition(index)
                .setFailure(Refusal.of(cause).failure())
                .build());
  }

  private CompletableFuture<ProduceResponse> responseOf(
      ProduceRequest request, List<CompletableFuture<Receipt>> receipts) {
    CompletableFuture<ProduceResponse> response =
        Parts.all(receipts)
            .thenApply(all -> ProduceResponse.newBuilder().addAllReceipts(all).build());
    backlog.hold(request.getSerializedSize(), response);
    return response;
  }

  /** The batches of one request that go to one node. */
  private final class Share {
    private final ProduceRequest.Builder request = ProduceRequest.newBuilder();
    private final CompletableFuture<CompletableFuture<ProduceResponse>> sent =
        new CompletableFuture<>();

    CompletableFuture<Receipt> add(Batch batch) {
      int position = request.getBatchesCount();
      request.addBatches(batch);
      return sent.thenCompose(response -> response).thenApply(it -> it.getReceipts(position));
    }

    void send(int nodeId, RecordsProto.Acks acks) {
      if (acks != RecordsProto.Acks.UNRECOGNIZED) {
        request.setAcks(acks);
      }
      sent.complete(leaders.ask(nodeId, request.build()));
    }
  }
}
