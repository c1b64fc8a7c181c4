package io.flotilla.testkit.cluster;

import static io.flotilla.testkit.cluster.Clients.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.LogId;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.testkit.EmbeddedCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A topic of one partition, used through the stock clients. A record is written as {@code
 * key=value}, or as {@code key} for a tombstone, and is read back with {@code offset:} in front.
 */
record LoneLog(EmbeddedCluster cluster, Clients clients, String name) {
  /** Creates it on every node, with the lowest id as its preferred leader. */
  LoneLog create(Map<String, String> settings) throws Exception {
    clients.create(new NewTopic(name, Map.of(0, cluster.nodeIds())).configs(settings));
    return this;
  }

  TopicPartition partition() {
    return new TopicPartition(name, 0);
  }

  void set(String key, String value) throws Exception {
    AlterConfigOp change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
    clients.admin().incrementalAlterConfigs(Map.of(topic, List.of(change))).all().get();
  }

  /** Writes each word as a batch of its own, and returns the last offset. */
  long write(String batches) throws Exception {
    return write("none", System.currentTimeMillis(), batches);
  }

  /** The same. The records of one batch are separated by commas. */
  long write(String codec, long timestampMillis, String batches) throws Exception {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            cluster.bootstrap(),
            "compression.type",
            codec,
            "linger.ms",
            30_000);
    long lastOffset = -1;
    try (Producer<String, String> producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (String batch : batches.split(" ")) {
        List<Future<RecordMetadata>> sends = new ArrayList<>();
        for (String record : batch.split(",")) {
          String[] parts = record.split("=");
          String value = parts.length > 1 ? parts[1] : null;
          sends.add(producer.send(new ProducerRecord<>(name, 0, timestampMillis, parts[0], value)));
        }
        producer.flush();
        for (Future<RecordMetadata> send : sends) {
          lastOffset = send.get().offset();
        }
      }
    }
    return lastOffset;
  }

  /** Reads from the start, until the consumer's position is at the end. */
  List<String> read() throws Exception {
    return readFrom(startOffset());
  }

  List<String> readFrom(long offset) throws Exception {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            cluster.bootstrap(),
            "fetch.max.wait.ms",
            10,
            "auto.offset.reset",
            "none");
    long end = endOffset();
    List<String> records = new ArrayList<>();
    try (Consumer<String, String> consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(partition()));
      consumer.seek(partition(), offset);
      eventually()
          .pollInterval(Duration.ofMillis(1))
          .untilAsserted(
              () -> {
                consumer.poll(Duration.ofMillis(20)).forEach(it -> records.add(textOf(it)));
                assertThat(consumer.position(partition())).isEqualTo(end);
              });
    }
    return records;
  }

  long startOffset() throws Exception {
    return offset(OffsetSpec.earliest());
  }

  long endOffset() throws Exception {
    return offset(OffsetSpec.latest());
  }

  long offset(OffsetSpec spec) throws Exception {
    return clients
        .admin()
        .listOffsets(Map.of(partition(), spec))
        .all()
        .get()
        .get(partition())
        .offset();
  }

  void deleteBefore(long offset) throws Exception {
    clients
        .admin()
        .deleteRecords(Map.of(partition(), RecordsToDelete.beforeOffset(offset)))
        .all()
        .get();
  }

  /** The size of a node's replica, as DescribeLogDirs gives it. */
  long bytesOn(int nodeId) throws Exception {
    return clients
        .admin()
        .describeLogDirs(List.of(nodeId))
        .allDescriptions()
        .get()
        .get(nodeId)
        .values()
        .stream()
        .filter(directory -> directory.replicaInfos().containsKey(partition()))
        .mapToLong(directory -> directory.replicaInfos().get(partition()).size())
        .sum();
  }

  LogId logId(int nodeId) {
    return cluster.node(nodeId).cluster().image().topic(name).partition(0).logId();
  }

  ReplicatedLog replicaOn(int nodeId) {
    return cluster.node(nodeId).logs().log(logId(nodeId));
  }

  /**
   * Waits until a node has caught up, and makes it the leader by stopping the preferred one.
   * Clients then see what that node has stored.
   */
  void leadFrom(int nodeId) throws Exception {
    eventually().until(() -> replicaOn(1).servingEpoch() >= 0);
    eventually().ignoreExceptions().untilAsserted(() -> replicaOn(1).handOverTo(nodeId).get());
    cluster.halt(1);
    eventually().until(() -> replicaOn(nodeId).servingEpoch() >= 0);
  }

  private static String textOf(ConsumerRecord<String, String> record) {
    return record.offset()
        + ":"
        + record.key()
        + (record.value() == null ? "" : "=" + record.value());
  }
}
