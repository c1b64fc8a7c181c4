package io.flotilla.node.grpc.service;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.google.protobuf.Timestamp;
import io.flotilla.node.grpc.call.Futures;
import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.grpc.call.Relay;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.outcome.Parts;
import io.flotilla.node.partition.FoundOffset;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.OffsetLookup;
import io.flotilla.v1.CommonProto.PartitionRef;
import io.flotilla.v1.CommonProto.Place;
import io.flotilla.v1.RecordsProto.FindOffsetsRequest;
import io.flotilla.v1.RecordsProto.FindOffsetsResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;

/**
 * FindOffsets: asks each leader where a place is in its partitions. Safe to use from any thread.
 */
final class Places {
  private final Topics topics;
  private final ScheduledExecutorService worker;
  private final OffsetLookup lookup;
  private final Relay.Route<FindOffsetsRequest, FindOffsetsResponse> leaders;

  Places(Backend backend, Topics topics, Relay relay) {
    this.topics = topics;
    worker = backend.threads().worker();
    lookup = new OffsetLookup(backend.threads().codec());
    leaders =
        relay.route(
            FindOffsetsRequest.getDefaultInstance(),
            FindOffsetsResponse.getDefaultInstance(),
            this::here);
  }

  CompletableFuture<FindOffsetsResponse> find(FindOffsetsRequest request) {
    Topic topic = topics.named(request.getTopic());
    List<PartitionRef> partitions =
        (request.getPartitionsCount() == 0
                ? topic.partitions().stream().map(Partition::index)
                : request.getPartitionsList().stream().distinct())
            .map(index -> Topics.refOf(topic, index))
            .toList();
    partitions.forEach(topics::of);
    Place place = request.getPlace();
    if (place.getOffset() < 0 || millisOf(place.getTime()) < 0) {
      throw Refusal.invalid("A place needs an offset from 0, or a time from 1970.");
    }
    FindOffsetsResponse.Builder response =
        FindOffsetsResponse.newBuilder().setTopicId(topic.id().toString());
    if (place.hasOffset()) {
      partitions.forEach(it -> response.putOffsets(it.getPartition(), place.getOffset()));
      return completedFuture(response.build());
    }
    return Futures.persist(worker, () -> askLeaders(request, partitions))
        .thenApply(
            shares -> {
              shares.forEach(response::mergeFrom);
              return response.build();
            });
  }

  private CompletableFuture<List<FindOffsetsResponse>> askLeaders(
      FindOffsetsRequest request, List<PartitionRef> partitions) {
    Map<Integer, List<Integer>> byLeader =
        partitions.stream()
            .collect(groupingBy(topics::leaderOf, mapping(PartitionRef::getPartition, toList())));
    return Parts.all(
        byLeader.entrySet().stream()
            .map(
                it ->
                    leaders.ask(
                        it.getKey(),
                        request.toBuilder()
                            .clearPartitions()
                            .addAllPartitions(it.getValue())
                            .build()))
            .toList());
  }

  private CompletableFuture<FindOffsetsResponse> here(FindOffsetsRequest request) {
    Topic topic = topics.named(request.getTopic());
    List<Integer> indexes = request.getPartitionsList();
    return Parts.all(
            indexes.stream()
                .map(it -> find(topics.led(Topics.refOf(topic, it)), request.getPlace()))
                .toList())
        .thenApply(
            found -> {
              FindOffsetsResponse.Builder response = FindOffsetsResponse.newBuilder();
              for (int i = 0; i < found.size(); i++) {
                response.putOffsets(indexes.get(i), found.get(i).offset());
              }
              return response.build();
            });
  }

  private static long millisOf(Timestamp time) {
    return SECONDS.toMillis(time.getSeconds()) + NANOSECONDS.toMillis(time.getNanos());
  }

  private CompletableFuture<FoundOffset> find(LedPartition partition, Place place) {
    if (place.hasTime()) {
      return lookup.fromTimestamp(partition, millisOf(place.getTime()));
    }
    CompletableFuture<FoundOffset> end = lookup.latest(partition);
    // Asking for the end confirms the leader. A deposed one could give a start that has moved on.
    return place.getEdge() == Place.Edge.END
        ? end
        : end.thenCompose(confirmed -> lookup.earliest(partition));
  }
}
