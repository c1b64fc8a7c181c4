package io.flotilla.testkit.grpc;

import static io.flotilla.testkit.grpc.Stories.MOMENT;
import static io.flotilla.testkit.grpc.Stories.create;
import static io.flotilla.testkit.grpc.Stories.eventually;
import static io.flotilla.testkit.grpc.Stories.numbers;
import static io.flotilla.testkit.grpc.Stories.readAll;
import static io.flotilla.testkit.grpc.Stories.take;
import static io.flotilla.testkit.grpc.Stories.texts;
import static io.flotilla.testkit.grpc.Stories.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.flotilla.client.Compression;
import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.Header;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import io.flotilla.testkit.FlotillaExtension;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same topics and groups, through Kafka's client and through Flotilla's. */
class CrossingTest {
  @RegisterExtension static final FlotillaExtension FLOTILLA = FlotillaExtension.withNodes(1);

  /** Larger than a block of any codec. */
  private static final String LONG_TEXT = "dreißig ".repeat(20_000);

  @ParameterizedTest
  @EnumSource
  void recordsCrossBothWaysInEachCodec(Compression codec, FlotillaClient client) {
    String topic = codec.name().toLowerCase(Locale.ROOT);
    TopicPartition partition = create(client, topic, 1).get(0);
    try (Producer ours =
        client.producer(
            ProducerOptions.defaults().withCompression(codec).withLinger(Duration.ofSeconds(30)))) {
      ours.sendAsync(
          NewRecord.of(topic, LONG_TEXT)
              .withKey("k")
              .withHeader("größe", "1")
              .withTimestamp(Instant.ofEpochMilli(2_000)));
      ours.sendAsync(
          NewRecord.of(topic, (byte[]) null)
              .withHeaders(List.of(new Header("none", null)))
              .withTimestamp(Instant.ofEpochMilli(1_000)));
    }
    try (KafkaProducer<String, String> theirs = kafkaProducer(topic)) {
      theirs.send(
          new ProducerRecord<>(
              topic,
              0,
              2_000L,
              "k",
              LONG_TEXT,
              List.of(new RecordHeader("größe", "1".getBytes(UTF_8)))));
      theirs.send(
          new ProducerRecord<>(
              topic, 0, 1_000L, null, null, List.of(new RecordHeader("none", null))));
    }

    var first = tuple("k", LONG_TEXT, 2_000L, "[größe=1]");
    var second = tuple(null, null, 1_000L, "[none=null]");
    assertThat(readAll(client, partition))
        .extracting(
            StoredRecord::keyText,
            StoredRecord::text,
            StoredRecord::timestampMillis,
            it -> it.headers().toString())
        .containsExactly(first, second, first, second);
    try (KafkaConsumer<String, String> theirs = kafkaConsumer(Map.of())) {
      theirs.assign(List.of(new org.apache.kafka.common.TopicPartition(topic, 0)));
      assertThat(poll(theirs, 4))
          .extracting(
              ConsumerRecord::key,
              ConsumerRecord::value,
              ConsumerRecord::timestamp,
              CrossingTest::headersOf)
          .containsExactly(first, second, first, second);
    }
  }

  @Test
  void aKeyGoesToThePartitionThatKafkasClientChooses(FlotillaClient client) throws Exception {
    create(client, "keyed", 7);
    Random random = new Random(6);
    try (Producer ours = client.producer();
        KafkaProducer<String, String> theirs = kafkaProducer("none")) {
      for (int length = 0; length < 40; length++) {
        String key = random.ints(length, 1, 0x800).mapToObj(Character::toString).collect(joining());

        assertThat(ours.send(NewRecord.of("keyed", "").withKey(key)).partition().partition())
            .isEqualTo(theirs.send(new ProducerRecord<>("keyed", key, "")).get().partition());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aGroupGoesOnWhereTheOtherProtocolStopped(String protocol, FlotillaClient client) {
    List<TopicPartition> partitions = create(client, protocol, 1);
    write(client, partitions, 0, 3);
    try (Consumer ours = client.consumer(ConsumerOptions.inGroup(protocol))) {
      ours.subscribe(protocol);
      take(ours, 3);
    }
    write(client, partitions, 3, 6);
    try (KafkaConsumer<String, String> theirs =
        kafkaConsumer(Map.of("group.id", protocol, "group.protocol", protocol))) {
      theirs.subscribe(List.of(protocol));
      assertThat(poll(theirs, 3)).extracting(ConsumerRecord::value).isEqualTo(numbers(3, 6));
      theirs.commitSync();
    }
    write(client, partitions, 6, 9);

    try (Consumer ours = client.consumer(ConsumerOptions.inGroup(protocol))) {
      ours.subscribe(protocol);
      assertThat(texts(take(ours, 3))).isEqualTo(numbers(6, 9));
    }
  }

  private static String headersOf(ConsumerRecord<String, String> record) {
    return Stream.of(record.headers().toArray())
        .map(it -> new Header(it.key(), it.value()))
        .toList()
        .toString();
  }

  private static List<ConsumerRecord<String, String>> poll(
      KafkaConsumer<String, String> consumer, int count) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    eventually()
        .until(
            () -> {
              consumer.poll(MOMENT).forEach(records::add);
              return records.size() >= count;
            });
    return records;
  }

  private static KafkaProducer<String, String> kafkaProducer(String codec) {
    return new KafkaProducer<>(
        Map.of(
            "bootstrap.servers",
            FLOTILLA.cluster().bootstrap(),
            "compression.type",
            codec,
            "linger.ms",
            0),
        new StringSerializer(),
        new StringSerializer());
  }

  private static KafkaConsumer<String, String> kafkaConsumer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.putAll(
        Map.of(
            "bootstrap.servers",
            FLOTILLA.cluster().bootstrap(),
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20));
    return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
  }
}
