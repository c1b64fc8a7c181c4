package io.flotilla.testkit.kafka;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * One polling thread with a pool of workers. It commits only what is finished: asynchronously as it
 * goes, and synchronously before it gives up a partition.
 */
final class PoolReader extends Reader {
  private final Executor workers;
  private final Map<TopicPartition, CompletableFuture<OffsetAndMetadata>> work = new HashMap<>();

  PoolReader(Fleet fleet, String protocol, String groupId, Map<String, ?> more, Executor workers) {
    super(fleet, protocol, groupId, more);
    this.workers = workers;
  }

  @Override
  void process(ConsumerRecords<String, String> polled) {
    Map<TopicPartition, OffsetAndMetadata> finished = new HashMap<>();
    work.forEach(
        (partition, last) -> {
          if (last.isDone()) {
            finished.put(partition, last.join());
          }
        });
    if (!finished.isEmpty()) {
      consumer.commitAsync(finished, null);
    }
    for (TopicPartition partition : polled.partitions()) {
      CompletableFuture<?> earlier = work.getOrDefault(partition, completedFuture(null));
      work.put(
          partition, earlier.thenApplyAsync(done -> finish(polled.records(partition)), workers));
    }
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    Map<TopicPartition, OffsetAndMetadata> finished = new HashMap<>();
    partitions.stream()
        .filter(work::containsKey)
        .forEach(it -> finished.put(it, work.remove(it).join()));
    consumer.commitSync(finished);
    super.onPartitionsRevoked(partitions);
  }

  private OffsetAndMetadata finish(List<ConsumerRecord<String, String>> batch) {
    records.addAll(batch);
    return new OffsetAndMetadata(batch.get(batch.size() - 1).offset() + 1);
  }
}
