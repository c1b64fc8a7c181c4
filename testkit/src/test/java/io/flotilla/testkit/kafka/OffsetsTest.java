package io.flotilla.testkit.kafka;

import static io.flotilla.testkit.kafka.Fleet.assertError;
import static io.flotilla.testkit.kafka.Fleet.eventually;
import static io.flotilla.testkit.kafka.TestTopic.ACKS_ALL;
import static io.flotilla.testkit.kafka.TestTopic.batchOf;
import static io.flotilla.testkit.kafka.TestTopic.onlyResult;
import static org.apache.kafka.common.requests.ListOffsetsRequest.EARLIEST_TIMESTAMP;
import static org.apache.kafka.common.requests.ListOffsetsRequest.LATEST_TIMESTAMP;
import static org.apache.kafka.common.requests.ListOffsetsRequest.MAX_TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Offsets by time and by place, and the sequence numbers of producers. */
class OffsetsTest {
  @TempDir static Path directory;

  @RegisterExtension static final Fleet FLEET = new Fleet(() -> directory, 1, Map.of());

  private static final int CRC = 17;
  private static final int ATTRIBUTES = 21;
  private static final int BATCH_MAX_TIMESTAMP = 35;

  private final RawClient client = FLEET.connect(1);
  private final TestTopic topic = FLEET.topic();

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void lookupByTimeFindsTheFirstRecordAtOrAfterIt(CompressionType codec) {
    Compression compression = Compression.of(codec).build();
    topic.append(client, MemoryRecords.withRecords(compression, recordsAt(100, 300, 200)));
    topic.append(client, MemoryRecords.withRecords(compression, recordsAt(250, 500, 500, 400)));

    assertFound(0, 0, 100);
    assertFound(150, 1, 300);
    assertFound(301, 4, 500);
    assertFound(501, -1, -1);
    assertFound(MAX_TIMESTAMP, 4, 500);
    assertFound(EARLIEST_TIMESTAMP, 0, -1);
    assertFound(LATEST_TIMESTAMP, 7, -1);
  }

  @Test
  void emptyPartitionBeginsAndEndsAtZero() {
    assertFound(EARLIEST_TIMESTAMP, 0, -1);
    assertFound(LATEST_TIMESTAMP, 0, -1);
    assertFound(MAX_TIMESTAMP, -1, -1);
    assertFound(0, -1, -1);
  }

  @Test
  void everyRecordIsLocalAndNoneIsTiered() {
    topic.append(client, batchOf("a"));

    assertFound(ListOffsetsRequest.EARLIEST_LOCAL_TIMESTAMP, 0, -1);
    assertFound(ListOffsetsRequest.LATEST_TIERED_TIMESTAMP, -1, -1);
    assertFound(ListOffsetsRequest.EARLIEST_PENDING_UPLOAD_TIMESTAMP, -1, -1);
  }

  @Test
  void refusedLookupCarriesNoOffset() {
    ListOffsetsRequestData twice = topic.offsetRequest(LATEST_TIMESTAMP);
    twice.setTopics(List.of(twice.topics().get(0), twice.topics().get(0)));

    assertRefused(twice, 11, Errors.INVALID_REQUEST);
    assertRefused(topic.offsetRequest(-99), 11, Errors.UNSUPPORTED_VERSION);
    assertRefused(topic.offsetRequest(MAX_TIMESTAMP), 6, Errors.UNSUPPORTED_VERSION);
    assertRefused(
        new TestTopic("absent", Uuid.ZERO_UUID).offsetRequest(0),
        11,
        Errors.UNKNOWN_TOPIC_OR_PARTITION);
  }

  @Test
  void batchWithoutAMaxTimestampIsStillIndexedAndDeduplicated() {
    MemoryRecords batch = idempotent(newProducerId(), 0, 0, recordsAt(700, 900, 800));
    ByteBuffer bytes = batch.buffer().putLong(BATCH_MAX_TIMESTAMP, -1);
    CRC32C crc = new CRC32C();
    crc.update(bytes.duplicate().position(ATTRIBUTES));
    bytes.putInt(CRC, (int) crc.getValue());

    assertThat(topic.append(client, batch)).isZero();
    assertThat(topic.append(client, batch)).isZero();

    assertFound(LATEST_TIMESTAMP, 3, -1);
    assertFound(750, 1, 900);
    assertThat(((MemoryRecords) topic.fetch(client, 0).records()).batches())
        .singleElement()
        .matches(stored -> stored.isValid() && stored.maxTimestamp() == 900);
  }

  @Test
  void gapInSequenceNumbersAndAnOldEpochAreRefused() {
    long id = newProducerId();
    topic.append(client, idempotent(id, 1, 0, recordsAt(1)));

    assertError(
        topic.produce(client, ACKS_ALL, idempotent(id, 1, 2, recordsAt(1))).errorCode(),
        Errors.OUT_OF_ORDER_SEQUENCE_NUMBER);
    assertError(
        topic.produce(client, ACKS_ALL, idempotent(id, 0, 1, recordsAt(1))).errorCode(),
        Errors.INVALID_PRODUCER_EPOCH);
    assertThat(topic.append(client, idempotent(id, 1, 1, recordsAt(1)))).isEqualTo(1);
  }

  @Test
  void pipelinedProducesKeepTheirOrderWhetherCompressedOrNot() {
    CompressionType[] codecs = CompressionType.values();
    for (int i = 0; i < 100; i++) {
      Compression compression = Compression.of(codecs[i / 2 % codecs.length]).build();
      client.send(
          topic.produceRequest(ACKS_ALL, MemoryRecords.withRecords(compression, recordsAt(i)), 0));
    }

    for (int i = 0; i < 100; i++) {
      assertThat(onlyResult(client.receive(ProduceResponseData.class)).baseOffset()).isEqualTo(i);
    }
  }

  @Test
  void unacknowledgedProducesAreKeptThoughTheirClientLeavesAtOnce() {
    try (RawClient hasty = FLEET.connect(1)) {
      for (int i = 0; i < 1_000; i++) {
        hasty.send(topic.produceRequest(0, batchOf("r" + i), 0));
      }
    }

    eventually().untilAsserted(() -> assertFound(LATEST_TIMESTAMP, 1_000, -1));
  }

  private long newProducerId() {
    return client
        .call(
            new InitProducerIdRequestData().setTransactionalId(null),
            InitProducerIdResponseData.class)
        .producerId();
  }

  private void assertFound(long wanted, long offset, long timestamp) {
    assertThat(topic.offsetAt(client, wanted))
        .as("at %d", wanted)
        .extracting(it -> Errors.forCode(it.errorCode()), it -> it.offset(), it -> it.timestamp())
        .containsExactly(Errors.NONE, offset, timestamp);
  }

  private void assertRefused(ListOffsetsRequestData request, int version, Errors error) {
    assertThat(
            client
                .call(request, version, ListOffsetsResponseData.class)
                .topics()
                .get(0)
                .partitions()
                .get(0))
        .extracting(it -> Errors.forCode(it.errorCode()), it -> it.offset())
        .containsExactly(error, -1L);
  }

  private static MemoryRecords idempotent(
      long id, int epoch, int sequence, SimpleRecord[] records) {
    return MemoryRecords.withIdempotentRecords(
        Compression.NONE, id, (short) epoch, sequence, records);
  }

  private static SimpleRecord[] recordsAt(long... timestamps) {
    return LongStream.of(timestamps)
        .mapToObj(it -> new SimpleRecord(it, new byte[8]))
        .toArray(SimpleRecord[]::new);
  }
}
