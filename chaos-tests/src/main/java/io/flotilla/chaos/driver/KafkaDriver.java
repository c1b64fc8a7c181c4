package io.flotilla.chaos.driver;

import io.flotilla.chaos.history.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Apache Kafka's Java client. */
record KafkaDriver(Load load) implements Driver {
  /** Any three members that are numbered in a row have one that is static. */
  private static final int STATIC_ONE_IN = 3;

  @Override
  public Sink openSink() {
    return new KafkaSink(load);
  }

  @Override
  public Source openSource(int fetchBytes, Duration patience) {
    Map<String, Object> settings = consumerSettings();
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    settings.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, fetchBytes);
    return new KafkaSource(load, consumerWith(settings), patience);
  }

  /** A classic group is cooperative at odd seeds, and has a static member. */
  @Override
  public Seat join(int process, Seat.Listener listener) {
    Map<String, Object> settings = consumerSettings();
    settings.put(ConsumerConfig.GROUP_ID_CONFIG, load.topic());
    settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    settings.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, (int) load.pollInterval().toMillis());
    if (load.workload() == Workload.CONSUMER_GROUP) {
      settings.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "consumer");
    } else {
      int timeoutMillis = (int) load.failureTimeout().toMillis();
      settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 4 * timeoutMillis);
      settings.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, timeoutMillis / 2);
      settings.put(
          ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
          List.of(load.seed() % 2 == 0 ? RangeAssignor.class : CooperativeStickyAssignor.class));
      if (process % STATIC_ONE_IN == 0) {
        settings.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, "process-" + process);
      }
    }
    return new KafkaSeat(load, process, consumerWith(settings), listener);
  }

  static List<Fetched> fetched(ConsumerRecords<byte[], byte[]> records) {
    List<Fetched> all = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      Header tag = record.headers().lastHeader(Content.HEADER);
      Content content =
          Content.decode(record.key(), record.value(), tag == null ? null : tag.value());
      all.add(new Fetched(record.partition(), record.offset(), content));
    }
    return all;
  }

  private Map<String, Object> consumerSettings() {
    Map<String, Object> settings = load.clientSettings();
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(
        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) load.requestTimeout().toMillis() / 10);
    settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Load.MAX_POLL_RECORDS);
    return settings;
  }

  private static KafkaConsumer<byte[], byte[]> consumerWith(Map<String, Object> settings) {
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }
}
