package io.flotilla.chaos.driver;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Workload;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/**
 * What the clients of a run do.
 *
 * @param bootstrap the Kafka addresses
 * @param grpcBootstrap the gRPC addresses, which only Flotilla's client needs
 * @param rate the records that all producers together send each second
 * @param requestTimeout when a client gives up on a node, and looks for another
 */
public record Load(
    Workload workload,
    ClientChoice client,
    String bootstrap,
    String grpcBootstrap,
    String topic,
    int partitions,
    Acks acks,
    int rate,
    long seed,
    Duration requestTimeout) {
  /** The producers are the processes from 0 up, and the consumers follow them. */
  public static final int PRODUCERS = 2;

  static final int MAX_POLL_RECORDS = 10_000;

  public List<Integer> keys() {
    return IntStream.range(0, partitions).boxed().toList();
  }

  public TopicPartition partition(int key) {
    return new TopicPartition(topic, key);
  }

  List<TopicPartition> partitionsOf(Collection<Integer> keys) {
    return keys.stream().map(this::partition).toList();
  }

  /** Faults come every second or two, so Kafka's clients retry much sooner than by default. */
  public Map<String, Object> clientSettings() {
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
  public Duration failureTimeout() {
    return requestTimeout.dividedBy(2);
  }

  /** An admin client that gives up on a call after one request timeout. */
  public Admin newAdmin(int retries) {
    Map<String, Object> settings = clientSettings();
    settings.put(CommonClientConfigs.RETRIES_CONFIG, retries);
    settings.put(
        CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) requestTimeout.toMillis());
    return Admin.create(settings);
  }

  /** How long a member may go without a poll. */
  Duration pollInterval() {
    return failureTimeout().multipliedBy(12);
  }
}
