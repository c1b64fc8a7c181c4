package io.flotilla.chaos.driver;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Kafka's consumer, in no group. */
record KafkaSource(Load load, KafkaConsumer<byte[], byte[]> consumer, Duration patience)
    implements Source {
  @Override
  public void assign(Collection<Integer> keys) {
    consumer.assign(load.partitionsOf(keys));
  }

  @Override
  public void seek(int key, long offset) {
    consumer.seek(load.partition(key), offset);
  }

  @Override
  public List<Fetched> poll(Duration timeout) {
    try {
      return KafkaDriver.fetched(consumer.poll(timeout));
    } catch (OffsetOutOfRangeException e) {
      throw new PollException(
          e, byKey(e.offsetOutOfRangePartitions()), e instanceof LogTruncationException);
    } catch (KafkaException e) {
      throw new PollException(e, Map.of(), false);
    }
  }

  @Override
  public long position(int key) {
    return consumer.position(load.partition(key), patience);
  }

  @Override
  public Map<Integer, Long> starts(Collection<Integer> keys) {
    return ask(() -> consumer.beginningOffsets(load.partitionsOf(keys), patience));
  }

  @Override
  public Map<Integer, Long> ends(Collection<Integer> keys) {
    return ask(() -> consumer.endOffsets(load.partitionsOf(keys), patience));
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private static Map<Integer, Long> ask(Supplier<Map<TopicPartition, Long>> question) {
    try {
      return byKey(question.get());
    } catch (TimeoutException e) {
      throw new NoAnswerException(e);
    }
  }

  private static Map<Integer, Long> byKey(Map<TopicPartition, Long> offsets) {
    return offsets.entrySet().stream()
        .collect(toMap(it -> it.getKey().partition(), Map.Entry::getValue));
  }
}
