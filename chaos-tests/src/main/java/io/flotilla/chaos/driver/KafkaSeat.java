package io.flotilla.chaos.driver;

import io.flotilla.chaos.history.Event;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownMemberIdException;

/** Kafka's consumer, in the run's group. */
final class KafkaSeat implements Seat {
  private final Load load;
  private final int process;
  private final KafkaConsumer<byte[], byte[]> consumer;

  KafkaSeat(Load load, int process, KafkaConsumer<byte[], byte[]> consumer, Listener listener) {
    this.load = load;
    this.process = process;
    this.consumer = consumer;
    consumer.subscribe(List.of(load.topic()), new Rebalances(listener));
  }

  @Override
  public List<Fetched> poll(Duration timeout) {
    try {
      return KafkaDriver.fetched(consumer.poll(timeout));
    } catch (UnknownMemberIdException fenced) {
      // Its session ran out while it asked for its offsets. Its next heartbeat makes it join anew.
      throw new PollException(fenced, Map.of(), false);
    }
  }

  @Override
  public int generation() {
    return consumer.groupMetadata().generationId();
  }

  /** The client retries, so an attempt may have got through whatever the last one was told. */
  @Override
  public Event commit(Map<Integer, Long> offsets) {
    Map<TopicPartition, OffsetAndMetadata> request = new HashMap<>();
    offsets.forEach((key, at) -> request.put(load.partition(key), new OffsetAndMetadata(at)));
    try {
      consumer.commitSync(request, load.requestTimeout());
      return new Event.CommitOk(process);
    } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
      return new Event.CommitInfo(process, e.getClass().getSimpleName());
    }
  }

  @Override
  public void leave() {
    consumer.close(CloseOptions.timeout(load.requestTimeout()));
  }

  @Override
  public void vanish() {
    consumer.close(
        CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP)
            .withTimeout(Duration.ZERO));
  }

  private record Rebalances(Listener listener) implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      listener.assigned(keysOf(partitions));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      listener.revoked(keysOf(partitions));
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      listener.lost(keysOf(partitions));
    }

    private static List<Integer> keysOf(Collection<TopicPartition> partitions) {
      return partitions.stream().map(TopicPartition::partition).sorted().toList();
    }
  }
}
