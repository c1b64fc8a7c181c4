package io.flotilla.node.grpc.service;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.groupingBy;

import io.flotilla.node.grpc.call.Backlog;
import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.outcome.Parts;
import io.flotilla.node.partition.StoredRecord;
import io.flotilla.node.partition.StoredRecords;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.CommonProto.PartitionRef;
import io.flotilla.v1.CommonProto.Place;
import io.flotilla.v1.RecordsProto;
import io.flotilla.v1.RecordsProto.ConsumeRequest;
import io.flotilla.v1.RecordsProto.ConsumeResponse;
import io.flotilla.v1.RecordsProto.FetchRequest;
import io.flotilla.v1.RecordsProto.FetchResponse;
import io.flotilla.v1.RecordsProto.FindOffsetsRequest;
import io.flotilla.v1.RecordsProto.FindOffsetsResponse;
import io.grpc.stub.ServerCallStreamObserver;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/**
 * One call of Consume. Owned by the worker. It has at most one fetch out to each leader, and starts
 * none while the caller has not taken what the last ones brought.
 */
final class ConsumeStream {
  /** Well below the 4 MB that gRPC's clients take by default. */
  private static final int RESPONSE_BYTES = 256 << 10;

  /** Also how long a partition that has moved to a leader may wait for that leader's next fetch. */
  private static final int WAIT_MILLIS = 500;

  private static final int RETRY_MILLIS = 100;

  /** Each becomes several objects, and a small compressed record may have millions. */
  private static final int MAX_HEADERS = 100_000;

  /** Where the stream is in one partition. */
  private static final class Cursor {
    final PartitionRef partition;
    final long stopOffset;
    long offset;

    Cursor(PartitionRef partition, long offset, long stopOffset) {
      this.partition = partition;
      this.offset = offset;
      this.stopOffset = stopOffset;
    }
  }

  private record Fetched(Cursor cursor, long nextOffset, long endOffset, StoredRecords records) {}

  private final Topics topics;
  private final Reads reads;
  private final Backlog replies;
  private final ServerCallStreamObserver<ConsumeResponse> caller;
  private final ScheduledExecutorService worker;

  /** In the order of their turns. */
  private final List<Cursor> idle = new ArrayList<>();

  private final Set<Integer> busyNodes = new HashSet<>();
  private final Deque<Fetched> unsent = new ArrayDeque<>();

  /** Each stands for the bytes of one fetch in the node's backlog, until the socket has them. */
  private final List<CompletableFuture<Void>> held = new ArrayList<>();

  /** The same for the last response. */
  private CompletableFuture<Void> taken = new CompletableFuture<>();

  private int unfinished = -1;
  private boolean closed;
  private boolean over;

  ConsumeStream(
      Topics topics,
      Reads reads,
      Backlog replies,
      ServerCallStreamObserver<ConsumeResponse> caller,
      ScheduledExecutorService worker) {
    this.topics = topics;
    this.reads = reads;
    this.replies = replies;
    this.caller = caller;
    this.worker = worker;
  }

  /** Call it on the thread that the call came in on. */
  void start(ConsumeRequest request, Places places) {
    caller.setOnCancelHandler(() -> worker.execute(this::end));
    caller.setOnCloseHandler(() -> worker.execute(this::end));
    // So a stream that is ready has nothing left in gRPC's buffers.
    caller.setOnReadyThreshold(1);
    caller.setOnReadyHandler(() -> after(completedFuture(true), ready -> {}));
    FindOffsetsRequest wanted =
        FindOffsetsRequest.newBuilder()
            .setTopic(request.getTopic())
            .addAllPartitions(request.getPartitionsList())
            .setPlace(request.getFrom())
            .build();
    FindOffsetsRequest ends =
        wanted.toBuilder().setPlace(Place.newBuilder().setEdge(Place.Edge.END)).build();
    after(
        completedFuture(wanted).thenComposeAsync(places::find, worker),
        starts ->
            after(
                request.getStopAtEnd()
                    ? places.find(ends)
                    : completedFuture(FindOffsetsResponse.getDefaultInstance()),
                stops -> open(request, starts, stops)));
  }

  private void open(ConsumeRequest request, FindOffsetsResponse starts, FindOffsetsResponse stops) {
    if (!starts.getOffsetsMap().keySet().containsAll(request.getOffsetsMap().keySet())) {
      throw Refusal.invalid("The request has an offset for a partition that it does not read.");
    }
    unfinished = starts.getOffsetsCount();
    PartitionRef.Builder ref =
        PartitionRef.newBuilder().setTopic(request.getTopic()).setTopicId(starts.getTopicId());
    new TreeMap<>(starts.getOffsetsMap())
        .forEach(
            (index, offset) ->
                rest(
                    new Cursor(
                        ref.setPartition(index).build(),
                        request.getOffsetsOrDefault(index, offset),
                        stops.getOffsetsOrDefault(index, Long.MAX_VALUE))));
  }

  /** Goes on here with a result. Any failure ends the stream. */
  private <T> void after(CompletableFuture<T> step, Consumer<T> next) {
    step.thenAcceptAsync(next.andThen(result -> advance()), worker)
        .whenCompleteAsync(
            (done, cause) -> {
              if (cause != null && !over) {
                over = true;
                caller.onError(Refusal.of(cause).toStatus());
              }
            },
            worker);
  }

  /** Only when the call has closed: until then gRPC may hold a response, after an error too. */
  private void end() {
    over = true;
    closed = true;
    unsent.forEach(fetched -> fetched.records().close());
    unsent.clear();
    release();
  }

  private void release() {
    held.forEach(it -> it.complete(null));
    held.clear();
    taken.complete(null);
  }

  private void advance() {
    while (!over && !unsent.isEmpty() && caller.isReady()) {
      sendFrom(unsent.getFirst());
    }
    if (closed) {
      end();
    }
    if (over || !unsent.isEmpty() || !caller.isReady()) {
      return;
    }
    release();
    if (unfinished == 0) {
      over = true;
      caller.onCompleted();
      return;
    }
    idle.stream().collect(groupingBy(it -> topics.leaderOf(it.partition))).forEach(this::fetch);
  }

  private void fetch(int nodeId, List<Cursor> cursors) {
    if (!busyNodes.add(nodeId)) {
      return;
    }
    idle.removeAll(new HashSet<>(cursors));
    FetchRequest.Builder request = FetchRequest.newBuilder().setMaxWaitMillis(WAIT_MILLIS);
    cursors.forEach(
        it -> request.addPartsBuilder().setPartition(it.partition).setOffset(it.offset));
    CompletableFuture<Void> sent = new CompletableFuture<>();
    after(
        Parts.attempt(
                () -> {
                  refuseIfCrowded();
                  return reads.from(nodeId, request.build());
                })
            .thenApply(
                response -> {
                  refuseIfCrowded();
                  replies.hold(response.getSerializedSize(), sent);
                  return response;
                })
            .handle(
                (response, cause) ->
                    cause == null ? response.getPartsList() : failedParts(cursors.size(), cause)),
        parts -> {
          busyNodes.remove(nodeId);
          held.add(sent);
          for (int i = 0; i < cursors.size(); i++) {
            take(cursors.get(i), parts.get(i));
          }
        });
  }

  /** The fetch is made again later, so that slow callers cannot fill the heap between them. */
  private void refuseIfCrowded() {
    if (replies.isFull()) {
      throw Refusal.of(Failure.Reason.UNAVAILABLE, "Callers have yet to take earlier records.");
    }
  }

  private static List<FetchResponse.Part> failedParts(int count, Throwable cause) {
    return Collections.nCopies(
        count, FetchResponse.Part.newBuilder().setFailure(Refusal.of(cause).failure()).build());
  }

  private void take(Cursor cursor, FetchResponse.Part part) {
    if (part.getFailure().getRetriable()) {
      worker.schedule(() -> after(completedFuture(cursor), this::rest), RETRY_MILLIS, MILLISECONDS);
    } else if (part.hasFailure()) {
      throw new Refusal(part.getFailure());
    } else if (part.getEncoded().isEmpty()) {
      rest(cursor);
    } else {
      unsent.add(
          new Fetched(
              cursor,
              part.getNextOffset(),
              part.getEndOffset(),
              new StoredRecords(ByteBuffer.wrap(part.getEncoded().toByteArray()))));
    }
  }

  private void sendFrom(Fetched fetched) {
    taken.complete(null);
    // A small fetch may expand to a large response.
    replies.checkRoom();
    Cursor cursor = fetched.cursor();
    ConsumeResponse.Builder response =
        ConsumeResponse.newBuilder()
            .setPartition(cursor.partition.getPartition())
            .setEndOffset(fetched.endOffset());
    int bytes = 0;
    while (bytes < RESPONSE_BYTES && fetched.records().hasNext()) {
      StoredRecord stored = fetched.records().next();
      if (stored.offset() >= cursor.offset && stored.offset() < cursor.stopOffset) {
        if (stored.headerCount() > MAX_HEADERS) {
          send(response, bytes);
          throw tooManyHeaders(cursor, stored);
        }
        RecordsProto.Record record = PlainRecords.decode(stored);
        response.addRecords(record);
        bytes += record.getSerializedSize();
      }
    }
    send(response, bytes);
    if (!fetched.records().hasNext()) {
      unsent.removeFirst();
      cursor.offset = fetched.nextOffset();
      rest(cursor);
    }
  }

  private void send(ConsumeResponse.Builder response, int bytes) {
    if (response.getRecordsCount() > 0) {
      taken = new CompletableFuture<>();
      replies.hold(bytes, taken);
      caller.onNext(response.build());
    }
  }

  private static Refusal tooManyHeaders(Cursor cursor, StoredRecord record) {
    return Refusal.of(
        Failure.Reason.RECORD_TOO_LARGE,
        "The record at offset %d of partition %d has %d headers, and Consume gives at most %d: read it with Fetch, or start after it."
            .formatted(
                record.offset(),
                cursor.partition.getPartition(),
                record.headerCount(),
                MAX_HEADERS));
  }

  private void rest(Cursor cursor) {
    if (cursor.offset < cursor.stopOffset) {
      idle.add(cursor);
    } else {
      unfinished--;
    }
  }
}
