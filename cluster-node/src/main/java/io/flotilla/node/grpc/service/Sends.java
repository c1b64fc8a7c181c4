package io.flotilla.node.grpc.service;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.metadata.Topic;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.RecordsProto;
import io.flotilla.v1.RecordsProto.Batch;
import io.flotilla.v1.RecordsProto.ProduceRequest;
import io.flotilla.v1.RecordsProto.ProduceResponse;
import io.flotilla.v1.RecordsProto.Receipt;
import io.flotilla.v1.RecordsProto.SendRequest;
import io.flotilla.v1.RecordsProto.SendResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;

/** Send: spreads records over a topic's partitions for a caller that knows none. For the worker. */
final class Sends {
  private final Topics topics;
  private final Writes writes;
  private final Executor worker;

  Sends(Topics topics, Writes writes, Executor worker) {
    this.topics = topics;
    this.writes = writes;
    this.worker = worker;
  }

  CompletableFuture<SendResponse> send(SendRequest request) {
    if (request.getRecordsCount() == 0) {
      throw Refusal.invalid("The request has no records.");
    }
    return topics
        .atFirstUse(request.getTopic())
        .thenComposeAsync(topic -> send(request, topic), worker);
  }

  private CompletableFuture<SendResponse> send(SendRequest request, Topic topic) {
    int count = topic.partitions().size();
    int anyPartition = ThreadLocalRandom.current().nextInt(count);
    Map<Integer, Batch.Builder> batches = new LinkedHashMap<>();
    List<Integer> partitions = new ArrayList<>();
    for (RecordsProto.Record record : request.getRecordsList()) {
      int byKey =
          record.hasKey()
              ? BuiltInPartitioner.partitionForKey(record.getKey().toByteArray(), count)
              : anyPartition;
      int index = request.hasPartition() ? request.getPartition() : byKey;
      partitions.add(index);
      batches
          .computeIfAbsent(index, it -> Batch.newBuilder().setPartition(Topics.refOf(topic, it)))
          .addRecords(record);
    }
    ProduceRequest.Builder produce =
        ProduceRequest.newBuilder().setAcksValue(request.getAcksValue());
    batches.values().forEach(produce::addBatches);
    CompletableFuture<ProduceResponse> written = writes.anywhere(produce.build());
    return request.getAcks() == RecordsProto.Acks.ACKS_NONE
        ? completedFuture(SendResponse.getDefaultInstance())
        : written.thenApplyAsync(
            response -> receiptsOf(partitions, response.getReceiptsList()), worker);
  }

  private static SendResponse receiptsOf(List<Integer> partitions, List<Receipt> ofBatches) {
    if (ofBatches.stream().allMatch(Receipt::hasFailure)) {
      // The status must not say that nothing changed while any batch may still be written.
      throw new Refusal(
          ofBatches.stream()
              .map(Receipt::getFailure)
              .max(Comparator.comparing(Failure::getOutcomeUnknown))
              .orElseThrow());
    }
    Map<Integer, Receipt> next = new HashMap<>();
    ofBatches.forEach(receipt -> next.put(receipt.getPartition(), receipt));
    SendResponse.Builder response = SendResponse.newBuilder();
    for (int partition : partitions) {
      Receipt receipt = requireNonNull(next.get(partition));
      response.addReceipts(receipt);
      if (receipt.hasOffset()) {
        next.put(partition, receipt.toBuilder().setOffset(receipt.getOffset() + 1).build());
      }
    }
    return response.build();
  }
}
