package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.TestTopic.ACKS_ALL;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static io.flotilla.testkit.kafka.TestTopic.valuesIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a topic's settings do to the batches that are written to it. */
class TopicRulesTest {
  @TempDir static Path directory;
  @RegisterExtension static final Fleet FLEET = new Fleet(() -> directory, 1, Map.of());

  private final RawClient client = FLEET.connect(1);

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void everyCodecIsStoredAsTheTopicsOwn(CompressionType stored) {
    String type = stored == CompressionType.NONE ? "uncompressed" : stored.name;
    TestTopic topic = topic(Map.of("compression.type", type));
    List<String> values = new ArrayList<>();

    for (CompressionType sent : CompressionType.values()) {
      values.add(sent.name.repeat(10_000));
      topic.append(client, batch(sent, 5, sent.name.repeat(10_000)));
    }

    PartitionData fetched = topic.fetch(client, 0);
    assertThat(valuesIn(fetched)).isEqualTo(values);
    assertThat(((MemoryRecords) fetched.records()).batches())
        .allMatch(batch -> batch.isValid() && batch.compressionType() == stored);
  }

  @Test
  void theSizeLimitHoldsBothAsSentAndAsStored() {
    TestTopic plain =
        topic(Map.of("compression.type", "uncompressed", "max.message.bytes", "1000"));
    TestTopic packed = topic(Map.of("compression.type", "gzip", "max.message.bytes", "1000"));
    MemoryRecords small = batch(CompressionType.ZSTD, 5, "x".repeat(5_000));
    MemoryRecords large = batch(CompressionType.NONE, 5, "x".repeat(5_000));

    assertError(plain.produce(client, ACKS_ALL, small).errorCode(), Errors.MESSAGE_TOO_LARGE);
    assertError(packed.produce(client, ACKS_ALL, large).errorCode(), Errors.MESSAGE_TOO_LARGE);
    assertThat(packed.append(client, small)).isZero();
  }

  @Test
  void aRecompressedBatchIsStillKnownWhenItIsSentAgain() {
    TestTopic topic = topic(Map.of("compression.type", "lz4"));
    MemoryRecords batch =
        MemoryRecords.withIdempotentRecords(
            Compression.NONE, 7, (short) 0, 0, new SimpleRecord(new byte[9]));

    assertThat(List.of(topic.append(client, batch), topic.append(client, batch))).containsOnly(0L);
  }

  @Test
  void appendTimeIsStoredToldToTheProducerAndFoundByLookups() {
    TestTopic topic =
        topic(Map.of("message.timestamp.type", "LogAppendTime", "compression.type", "zstd"));
    long before = System.currentTimeMillis();

    PartitionProduceResponse result =
        topic.produce(client, ACKS_ALL, batch(CompressionType.NONE, 5, "a"));

    RecordBatch stored = ((MemoryRecords) topic.fetch(client, 0).records()).firstBatch();
    assertThat(result.logAppendTimeMs()).isBetween(before, System.currentTimeMillis());
    assertThat(stored.timestampType()).isEqualTo(TimestampType.LOG_APPEND_TIME);
    assertThat(stored).map(it -> it.timestamp()).containsExactly(result.logAppendTimeMs());
    assertThat(topic.offsetAt(client, before).timestamp()).isEqualTo(result.logAppendTimeMs());
    assertThat(FLEET.topic().produce(client, ACKS_ALL, batchOf("a")).logAppendTimeMs())
        .isEqualTo(-1);
  }

  @Test
  void aRetryIsToldTheAppendTimeOfItsOriginal() {
    TestTopic topic = topic(Map.of("message.timestamp.type", "LogAppendTime"));
    MemoryRecords batch =
        MemoryRecords.withIdempotentRecords(
            Compression.NONE, 7, (short) 0, 0, new SimpleRecord(new byte[1]));
    long first = topic.produce(client, ACKS_ALL, batch).logAppendTimeMs();
    await().until(() -> System.currentTimeMillis() > first);

    assertThat(topic.produce(client, ACKS_ALL, batch).logAppendTimeMs()).isEqualTo(first);
  }

  @Test
  void byDefaultATimestampMayBeAnHourAhead() {
    TestTopic topic = FLEET.topic();
    long hourAhead = System.currentTimeMillis() + Duration.ofHours(1).toMillis();

    PartitionProduceResponse refused =
        topic.produce(client, ACKS_ALL, batch(CompressionType.NONE, hourAhead + 600_000, "a"));

    assertError(refused.errorCode(), Errors.INVALID_TIMESTAMP);
    assertThat(topic.append(client, batch(CompressionType.NONE, hourAhead - 600_000, "b")))
        .isZero();
  }

  @Test
  void aProducerLearnsWhichRecordACompactedTopicRefusedForLackOfAKey() {
    TestTopic topic = topic(Map.of("cleanup.policy", "compact"));
    try (Producer<String, String> producer =
        new KafkaProducer<>(
            FLEET.clientSettings(Map.of("linger.ms", 30_000)),
            new StringSerializer(),
            new StringSerializer())) {
      Future<RecordMetadata> keyed = producer.send(new ProducerRecord<>(topic.name(), "k", "a"));
      Future<RecordMetadata> keyless = producer.send(new ProducerRecord<>(topic.name(), "b"));
      producer.flush();

      assertThatThrownBy(keyless::get)
          .hasCauseInstanceOf(InvalidRecordException.class)
          .hasMessageContaining("Record 1 has no key");
      assertThatThrownBy(keyed::get).hasMessageNotContaining("has no key");
    }
    assertThat(topic.fetch(client, 0).highWatermark()).isZero();
  }

  private static TestTopic topic(Map<String, String> settings) {
    return FLEET.topic(FLEET.newName(), 1, settings);
  }

  private static MemoryRecords batch(CompressionType codec, long timestamp, String value) {
    return MemoryRecords.withRecords(
        Compression.of(codec).build(), new SimpleRecord(timestamp, value.getBytes(UTF_8)));
  }
}
