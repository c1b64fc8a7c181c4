package io.flotilla.chaos.client;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.Workload;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;

/**
 * What the clients of a run do.
 *
 * @param rate the records that all producers together send each second
 * @param requestTimeout when a client gives up on a node, and looks for another
 */
public record Load(
    Workload workload,
    String bootstrap,
    String topic,
    int partitions,
    Acks acks,
    int rate,
    long seed,
    Duration requestTimeout) {
  /** The producers are the processes from 0 up, and the consumers follow them. */
  static final int PRODUCERS = 2;

  List<Integer> keys() {
    return IntStream.range(0, partitions).boxed().toList();
  }

  TopicPartition partition(int key) {
    return new TopicPartition(topic, key);
  }

  List<TopicPartition> partitionsOf(List<Integer> keys) {
    return keys.stream().map(this::partition).toList();
  }

  /** Faults come every second or two, so clients retry much sooner than they do by default. */
  Map<String, Object> clientSettings() {
    return new HashMap<>(
        Map.of(
            CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
            bootstrap,
            CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG,
            (int) requestTimeout.toMillis(),
            CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG,
            50,
            CommonClientConfigs.RETRY_BACKOFF_MAX_MS_CONFIG,
            100,
            CommonClientConfigs.RECONNECT_BACKOFF_MAX_MS_CONFIG,
            100,
            CommonClientConfigs.METADATA_MAX_AGE_CONFIG,
            2 * requestTimeout.toMillis(),
            CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG,
            false,
            CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG,
            ""));
  }

  /** Times in a workload scale with this, as faults do: how long a node may be silent. */
  Duration failureTimeout() {
    return requestTimeout.dividedBy(2);
  }

  /** An admin client that gives up on a call after one request timeout. */
  Admin newAdmin(int retries) {
    Map<String, Object> settings = clientSettings();
    settings.put(CommonClientConfigs.RETRIES_CONFIG, retries);
    settings.put(
        CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) requestTimeout.toMillis());
    return Admin.create(settings);
  }

  /** A consumer in no group, which reports a position that has gone and does not move by itself. */
  KafkaConsumer<Long, Long> newConsumer(int fetchBytes) {
    return newConsumer(fetchBytes, Map.of());
  }

  KafkaConsumer<Long, Long> newConsumer(int fetchBytes, Map<String, Object> overrides) {
    Map<String, Object> settings = clientSettings();
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) requestTimeout.toMillis() / 10);
    settings.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, fetchBytes);
    settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 10_000);
    settings.putAll(overrides);
    return new KafkaConsumer<>(settings, new LongDeserializer(), new LongDeserializer());
  }
}
