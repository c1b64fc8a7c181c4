package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.eventually;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static org.apache.kafka.common.requests.ListOffsetsRequest.LATEST_TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka's own producer and consumer. */
class StockClientTest {
  @TempDir static Path directory;

  @RegisterExtension
  static final Fleet FLEET =
      new Fleet(() -> directory, 3, Map.of("producer.id.expiration.ms", "500"));

  private static final long SEED = 4_404;

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void keysHeadersNullsAndTimestampsComeBackAsTheyWent(CompressionType codec) throws Exception {
    String topic = FLEET.topic().name();
    List<Header> headers =
        List.of(new RecordHeader("h", new byte[] {1}), new RecordHeader("h", null));
    List<ProducerRecord<String, String>> sent =
        List.of(
            new ProducerRecord<>(topic, 0, 1_000L, "key", "value", headers),
            new ProducerRecord<>(topic, 0, 3_000L, null, "no key"),
            new ProducerRecord<>(topic, 0, 2_000L, "no value", null, List.of()),
            new ProducerRecord<>(topic, 0, 0L, "", ""),
            new ProducerRecord<>(topic, 0, 4_000L, "large", "x".repeat(500_000)));

    try (KafkaProducer<String, String> producer =
        producer(Map.of("compression.type", codec.name))) {
      for (Future<RecordMetadata> ack : sent.stream().map(producer::send).toList()) {
        ack.get();
      }
    }

    assertThat(
            read(
                topic,
                sent.size(),
                Map.of("max.partition.fetch.bytes", 100, "fetch.max.bytes", 100)))
        .map(
            it ->
                new ProducerRecord<>(topic, 0, it.timestamp(), it.key(), it.value(), it.headers()))
        .isEqualTo(sent);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1", "all"})
  void everyAckLevelDeliversInOrderToATopicThatFirstUseCreates(String acks) {
    String topic = FLEET.newName();
    Random random = new Random(SEED);
    List<String> values =
        IntStream.range(0, 5_000).mapToObj(i -> i + "-".repeat(random.nextInt(500))).toList();

    try (KafkaProducer<String, String> producer = producer(Map.of("acks", acks))) {
      values.forEach(value -> producer.send(new ProducerRecord<>(topic, value)));
    }

    assertThat(read(topic, values.size(), Map.of("isolation.level", "read_committed")))
        .map(ConsumerRecord::value)
        .isEqualTo(values);
  }

  @Test
  void batchOfManyMegabytesPassesWhereTheTopicAllowsIt() throws Exception {
    String topic = FLEET.topic(FLEET.newName(), 1, Map.of("max.message.bytes", "20000000")).name();
    String value = "y".repeat(12_000_000);

    try (KafkaProducer<String, String> producer =
        producer(Map.of("max.request.size", 20_000_000))) {
      producer.send(new ProducerRecord<>(topic, value)).get();
    }

    assertThat(read(topic, 1, Map.of()).get(0).value().equals(value)).isTrue();
  }

  @Test
  void producerThatWasIdlePastItsExpiryGoesOnWithoutAnErrorOrADuplicate() throws Exception {
    TestTopic topic = FLEET.topic();
    RawClient other = FLEET.connect(1);
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      producer.send(new ProducerRecord<>(topic.name(), "before")).get();
      long expiry = System.nanoTime() + Duration.ofMillis(1_500).toNanos();
      eventually().until(() -> System.nanoTime() > expiry);
      topic.append(other, batchOf("between"));

      assertThat(producer.send(new ProducerRecord<>(topic.name(), "after")).get().offset())
          .isEqualTo(2);
    }

    assertThat(topic.offsetAt(other, LATEST_TIMESTAMP).offset()).isEqualTo(3);
    assertThat(((MemoryRecords) topic.fetch(other, 2).records()).firstBatch().baseSequence())
        .as("this client hides a refusal by starting again from 0, but others give up")
        .isEqualTo(1);
  }

  private static KafkaProducer<String, String> producer(Map<String, ?> settings) {
    return new KafkaProducer<>(
        FLEET.clientSettings(settings), new StringSerializer(), new StringSerializer());
  }

  private static List<ConsumerRecord<String, String>> read(
      String topic, int count, Map<String, ?> settings) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            FLEET.clientSettings(settings), new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      consumer.seekToBeginning(consumer.assignment());
      eventually()
          .pollInSameThread()
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return records.size() >= count;
              });
    }
    return records;
  }
}
