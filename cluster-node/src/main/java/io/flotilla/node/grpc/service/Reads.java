package io.flotilla.node.grpc.service;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.UnsafeByteOperations;
import io.flotilla.log.Slice;
import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.grpc.call.Relay;
import io.flotilla.node.outcome.Parts;
import io.flotilla.node.partition.Fetch;
import io.flotilla.node.partition.Read;
import io.flotilla.node.partition.StoredRecords;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.traffic.Traffic;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.RecordsProto.FetchRequest;
import io.flotilla.v1.RecordsProto.FetchResponse;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;

/** Reads stored batches, here or from their leader. Safe to use from any thread. */
final class Reads {
  private static final int DEFAULT_BYTES = 1 << 20;

  /** A response is copied on an event loop, which it must not hold up for long. */
  private static final int MAX_BYTES = 4 << 20;

  private static final int MAX_WAIT_MILLIS = 30_000;

  private final Topics topics;
  private final Traffic traffic;
  private final int maxBytes;
  private final Relay.Route<FetchRequest, FetchResponse> leaders;

  Reads(Backend backend, Topics topics, Relay relay) {
    this.topics = topics;
    traffic = backend.traffic();
    maxBytes = Math.min(MAX_BYTES, backend.settings().get(NodeSettings.FETCH_MAX_BYTES));
    EventLoop loop = backend.host().eventLoop();
    leaders =
        relay.route(
            FetchRequest.getDefaultInstance(),
            FetchResponse.getDefaultInstance(),
            request -> completedFuture(request).thenComposeAsync(it -> here(it, loop), loop));
  }

  CompletableFuture<FetchResponse> from(int nodeId, FetchRequest request) {
    return leaders.ask(nodeId, request);
  }

  /** Reads partitions that this node leads. Call it on the loop. Cancelling ends the wait. */
  CompletableFuture<FetchResponse> here(FetchRequest request, ScheduledExecutorService loop) {
    int room =
        Math.min(maxBytes, request.getMaxBytes() > 0 ? request.getMaxBytes() : DEFAULT_BYTES);
    List<Read> reads = new ArrayList<>();
    List<CompletableFuture<Read>> lookups = new ArrayList<>();
    for (FetchRequest.Part part : request.getPartsList()) {
      lookups.add(
          Parts.attempt(
              () -> {
                Read read = new Read(topics.led(part.getPartition()), part.getOffset(), room);
                reads.add(read);
                return completedFuture(read);
              }));
    }
    int waitMillis =
        reads.size() < lookups.size() ? 0 : Math.min(request.getMaxWaitMillis(), MAX_WAIT_MILLIS);
    Fetch fetch =
        Fetch.start(reads, new Fetch.Limits(1, room, Duration.ofMillis(waitMillis)), loop, traffic);
    // This stage closes the slices, so it must run even if the caller has left.
    CompletableFuture<List<FetchResponse.Part>> parts =
        fetch.done().thenCompose(done -> partsOf(request, lookups));
    CompletableFuture<FetchResponse> response =
        parts.thenApply(all -> FetchResponse.newBuilder().addAllParts(all).build());
    response.whenComplete(
        (sent, cause) -> {
          if (response.isCancelled()) {
            loop.execute(fetch::stopWaiting);
          }
        });
    return response;
  }

  private static CompletableFuture<List<FetchResponse.Part>> partsOf(
      FetchRequest request, List<CompletableFuture<Read>> lookups) {
    List<CompletableFuture<FetchResponse.Part>> parts = new ArrayList<>();
    for (int i = 0; i < lookups.size(); i++) {
      long offset = request.getParts(i).getOffset();
      parts.add(
          lookups
              .get(i)
              .thenCompose(read -> partOf(read, offset))
              .exceptionally(
                  cause ->
                      FetchResponse.Part.newBuilder()
                          .setFailure(Refusal.of(cause).failure())
                          .build()));
    }
    return Parts.all(parts);
  }

  private static CompletableFuture<FetchResponse.Part> partOf(Read read, long offset) {
    Throwable cause = read.failure();
    if (cause != null) {
      Refusal refusal = Refusal.of(cause);
      // A deposed leader lacks the newest records, and must not send a consumer back for them.
      return refusal.failure().getReason() == Failure.Reason.OFFSET_OUT_OF_RANGE
          ? read.log().latestOffset().thenCompose(confirmed -> failedFuture(refusal))
          : failedFuture(refusal);
    }
    FetchResponse.Part.Builder part =
        FetchResponse.Part.newBuilder()
            .setNextOffset(offset)
            .setEndOffset(read.log().committedOffset());
    try (Slice slice = read.slice()) {
      if (slice != null) {
        part.setEncoded(UnsafeByteOperations.unsafeWrap(StoredRecords.bytesOf(slice).array()))
            .setNextOffset(slice.nextOffset());
      }
      return completedFuture(part.build());
    }
  }
}
