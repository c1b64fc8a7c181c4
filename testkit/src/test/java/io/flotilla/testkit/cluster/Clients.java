package io.flotilla.testkit.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.testkit.EmbeddedCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;

/** Kafka's stock clients, for one cluster. */
final class Clients implements AutoCloseable {
  private final EmbeddedCluster cluster;
  private final Admin admin;

  Clients(EmbeddedCluster cluster) {
    this.cluster = cluster;
    admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrap()));
  }

  static ConditionFactory eventually() {
    return await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ZERO).pollInSameThread();
  }

  static List<Integer> ids(List<Node> nodes) {
    return nodes.stream().map(Node::id).toList();
  }

  Admin admin() {
    return admin;
  }

  Producer<String, String> producer() {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", cluster.bootstrap(), "delivery.timeout.ms", 40_000),
        new StringSerializer(),
        new StringSerializer());
  }

  /** Creates a topic with the default replication factor. */
  void create(String topic, int partitions) throws Exception {
    create(new NewTopic(topic, Optional.of(partitions), Optional.empty()));
  }

  void create(NewTopic topic) throws Exception {
    admin.createTopics(List.of(topic)).all().get();
  }

  TopicDescription describe(String topic) throws Exception {
    return admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic);
  }

  List<TopicPartitionInfo> partitions(String topic) throws Exception {
    return describe(topic).partitions();
  }

  /** Each partition's leader, or -1. */
  List<Integer> leaders(String topic) throws Exception {
    return partitions(topic).stream()
        .map(it -> it.leader() == null ? -1 : it.leader().id())
        .toList();
  }

  /** Writes the value to every partition with acks=all, and returns the offsets that it got. */
  List<Long> writeToAll(String topic, String value) throws Exception {
    try (Producer<String, String> producer = producer()) {
      List<Future<RecordMetadata>> sends = new ArrayList<>();
      int count = producer.partitionsFor(topic).size();
      for (int partition = 0; partition < count; partition++) {
        sends.add(producer.send(new ProducerRecord<>(topic, partition, null, value)));
      }
      List<Long> offsets = new ArrayList<>();
      for (Future<RecordMetadata> send : sends) {
        offsets.add(send.get().offset());
      }
      return offsets;
    }
  }

  /** All the values of one partition. */
  List<String> read(String topic, int index) {
    TopicPartition partition = new TopicPartition(topic, index);
    try (Consumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", cluster.bootstrap(), "fetch.max.wait.ms", 20),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      List<String> values = new ArrayList<>();
      eventually()
          .untilAsserted(
              () -> {
                consumer.poll(Duration.ofMillis(200)).forEach(it -> values.add(it.value()));
                assertThat(consumer.position(partition)).isGreaterThanOrEqualTo(end);
              });
      return values;
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
