package io.flotilla.node.partition;

import static io.flotilla.node.partition.PartitionException.Reason.BATCH_TOO_LARGE;
import static io.flotilla.node.partition.PartitionException.Reason.CORRUPT_BATCH;
import static io.flotilla.node.partition.PartitionException.Reason.INVALID_RECORDS;
import static io.flotilla.node.partition.PartitionException.Reason.INVALID_TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.flotilla.node.partition.PartitionException.BadRecord;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.settings.TopicSettings;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchValidatorTest {
  private static final long NOW = 1_000;
  private static final TopicSettings LARGE_BATCHES = topic("max.message.bytes", 32 << 20);
  private static final int LENGTH = 8;
  private static final int CRC = 17;
  private static final int ATTRIBUTES = 21;
  private static final int LAST_OFFSET_DELTA = 23;
  private static final int MAX_TIMESTAMP = 35;
  private static final int PRODUCER_ID = 43;
  private static final int RECORD_COUNT = 57;
  private static final long SEED = 20_240_607;

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void soundBatchIsLeftAsItCame(CompressionType codec) {
    ByteBuffer batch = sample(codec);

    validate(batch);

    assertThat(batch).isEqualTo(sample(codec));
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void recordsThatSpanManyWindowsAreAccepted(CompressionType codec) {
    Random random = new Random(SEED);
    SimpleRecord[] records = new SimpleRecord[200];
    Arrays.setAll(records, i -> new SimpleRecord(i, new byte[random.nextInt(40_000)]));

    assertThatNoException().isThrownBy(() -> validate(batch(codec, records)));
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 5, 9_999})
  void wrongMaxTimestampIsCorrectedWithItsChecksum(long claimed) {
    for (CompressionType codec : CompressionType.values()) {
      ByteBuffer batch = resealed(sample(codec).putLong(MAX_TIMESTAMP, claimed));

      validate(batch);

      assertThat(batch).isEqualTo(sample(codec));
    }
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        fault("an older format", INVALID_RECORDS, b -> b.put(16, (byte) 1)),
        fault("no bytes", INVALID_RECORDS, b -> b.limit(0)),
        fault("half a header", INVALID_RECORDS, b -> b.limit(30)),
        fault("a missing tail", INVALID_RECORDS, b -> b.limit(b.limit() - 1)),
        fault("a negative length", CORRUPT_BATCH, b -> b.putInt(LENGTH, -5)),
        fault("a second batch", INVALID_RECORDS, b -> joined(b, b)),
        fault("a flipped bit", CORRUPT_BATCH, b -> b.put(70, (byte) (b.get(70) ^ 1))),
        fault("a base offset", INVALID_RECORDS, b -> b.putLong(0, 7)),
        fault(
            "a wrong last offset", INVALID_RECORDS, b -> resealed(b.putInt(LAST_OFFSET_DELTA, 9))),
        fault("no records", INVALID_RECORDS, b -> counting(b, 0)),
        fault("fewer records than it has", INVALID_RECORDS, b -> counting(b, 2)),
        fault("more records than it has", INVALID_RECORDS, b -> counting(b, Integer.MAX_VALUE)),
        fault("a gap in its offsets", INVALID_RECORDS, b -> resealed(b.put(64, (byte) 2))),
        fault("a wrong record length", INVALID_RECORDS, b -> resealed(b.put(61, (byte) 2))),
        fault("an unknown codec", INVALID_RECORDS, b -> withAttributes(b, 7)),
        fault("a codec that it does not use", INVALID_RECORDS, b -> withAttributes(b, 4)),
        fault("the broker's timestamp type", INVALID_TIMESTAMP, b -> withAttributes(b, 0x08)),
        fault("a transaction", INVALID_RECORDS, b -> withAttributes(b, 0x10)),
        fault("control records", INVALID_RECORDS, b -> withAttributes(b, 0x20)),
        fault(
            "a producer but no sequence",
            INVALID_RECORDS,
            b -> resealed(b.putLong(PRODUCER_ID, 1))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void batchIsRefusedThatHas(UnaryOperator<ByteBuffer> fault, PartitionException.Reason reason) {
    assertRefused(fault.apply(sample(CompressionType.NONE)), reason);
  }

  @Test
  void batchMayBeAsLargeAsTheLimitAndNoLarger() {
    Batch batch = new Batch(sample(CompressionType.NONE));

    BatchValidator.validate(batch, topic("max.message.bytes", batch.size()), NOW);

    assertThatThrownBy(
            () -> BatchValidator.validate(batch, topic("max.message.bytes", batch.size() - 1), NOW))
        .hasFieldOrPropertyWithValue("reason", BATCH_TOO_LARGE)
        .hasMessageContaining("max.message.bytes");
  }

  @ParameterizedTest
  @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void batchThatExpandsPastTheLimitIsRefused(CompressionType codec) {
    SimpleRecord[] records = new SimpleRecord[(Decompression.MAX_EXPANDED_BYTES >> 20) + 1];
    Arrays.fill(records, new SimpleRecord(1, new byte[1 << 20]));

    assertRefused(batch(codec, records), BATCH_TOO_LARGE);
  }

  @Test
  void snappyBlockThatClaimsGigabytesIsRefusedUnread() {
    ByteBuffer header = sample(CompressionType.SNAPPY).limit(Batch.HEADER_BYTES);
    ByteBuffer batch = joined(header, ByteBuffer.wrap(new byte[] {-1, -1, -1, -1, 7, 0, 0}));

    assertRefused(resealed(batch.putInt(LENGTH, batch.limit() - 12)), BATCH_TOO_LARGE);
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void damagedRecordsAreRefusedOrElseReadableByKafkasConsumer(CompressionType codec) {
    Random random = new Random(SEED);
    int refused = 0;
    for (int round = 0; round < 1_000; round++) {
      ByteBuffer batch = sample(codec);
      batch.put(random.nextInt(Batch.HEADER_BYTES, batch.limit()), (byte) random.nextInt());
      try {
        validate(resealed(batch));
      } catch (PartitionException e) {
        refused++;
        continue;
      }
      assertThat(MemoryRecords.readableRecords(batch).records())
          .as("round %d of seed %d", round, SEED)
          .hasSize(3);
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void compactedTopicNamesTheRecordsThatHaveNoKey(CompressionType codec) {
    TopicSettings compacted = topic("cleanup.policy", "compact");

    assertThatThrownBy(() -> BatchValidator.validate(new Batch(sample(codec)), compacted, NOW))
        .hasFieldOrPropertyWithValue("reason", INVALID_RECORDS)
        .isInstanceOfSatisfying(
            PartitionException.class,
            refusal -> assertThat(refusal.badRecords()).map(BadRecord::index).containsExactly(1));
  }

  @ParameterizedTest
  @CsvSource({"before, 990, 989", "after, 1010, 1011"})
  void timestampMayBeAsFarFromNowAsTheLimitOrAbsent(String side, long taken, long refused) {
    TopicSettings topic = topic("message.timestamp." + side + ".max.ms", 10);
    LongConsumer validate =
        timestamp -> {
          SimpleRecord record = new SimpleRecord(timestamp, new byte[1]);
          BatchValidator.validate(new Batch(batch(CompressionType.NONE, record)), topic, NOW);
        };

    validate.accept(taken);
    validate.accept(Batch.NO_TIMESTAMP);

    assertThatThrownBy(() -> validate.accept(refused))
        .hasFieldOrPropertyWithValue("reason", INVALID_TIMESTAMP)
        .hasMessageContaining(side);
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void appendTimeReplacesEveryTimestampHoweverWild(CompressionType codec) {
    ByteBuffer batch =
        batch(codec, new SimpleRecord(1, new byte[1]), new SimpleRecord(1L << 60, new byte[1]));

    BatchValidator.validate(
        new Batch(batch), topic("message.timestamp.type", "LogAppendTime"), NOW);

    MemoryRecords stored = MemoryRecords.readableRecords(batch);
    assertThat(stored.firstBatch().isValid()).isTrue();
    assertThat(stored.records()).map(it -> it.timestamp()).containsExactly(NOW, NOW);
  }

  @Test
  void plainRecordsAreCheckedWithoutAllocating() {
    SimpleRecord[] records = new SimpleRecord[50_000];
    Arrays.fill(records, new SimpleRecord(1, new byte[4], new byte[10], headers()));
    ByteBuffer batch = batch(CompressionType.NONE, records);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    validate(batch);

    long before = threads.getCurrentThreadAllocatedBytes();
    validate(batch);

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(records.length);
  }

  private static TopicSettings topic(String key, Object value) {
    return TopicSettings.of(Settings.of(Map.of()), Map.of(key, value.toString()), 1);
  }

  private static Arguments fault(
      String name, PartitionException.Reason reason, UnaryOperator<ByteBuffer> fault) {
    return Arguments.of(Named.of(name, fault), reason);
  }

  private static void validate(ByteBuffer batch) {
    BatchValidator.validate(new Batch(batch), LARGE_BATCHES, NOW);
  }

  private static void assertRefused(ByteBuffer batch, PartitionException.Reason reason) {
    assertThatThrownBy(() -> validate(batch))
        .isInstanceOf(PartitionException.class)
        .hasFieldOrPropertyWithValue("reason", reason);
  }

  private static Header[] headers() {
    return new Header[] {new RecordHeader("a", new byte[3]), new RecordHeader("b", null)};
  }

  private static ByteBuffer sample(CompressionType codec) {
    return batch(
        codec,
        new SimpleRecord(200, new byte[5], new byte[20], headers()),
        new SimpleRecord(300, null, new byte[0]),
        new SimpleRecord(100, new byte[1], null));
  }

  /** In direct memory, as a batch from a socket is. */
  private static ByteBuffer batch(CompressionType codec, SimpleRecord... records) {
    ByteBuffer built = MemoryRecords.withRecords(Compression.of(codec).build(), records).buffer();
    return ByteBuffer.allocateDirect(built.remaining()).put(built).flip();
  }

  private static ByteBuffer joined(ByteBuffer first, ByteBuffer second) {
    return ByteBuffer.allocate(first.limit() + second.limit())
        .put(first.duplicate())
        .put(second.duplicate())
        .flip();
  }

  private static ByteBuffer counting(ByteBuffer batch, int count) {
    return resealed(batch.putInt(RECORD_COUNT, count).putInt(LAST_OFFSET_DELTA, count - 1));
  }

  private static ByteBuffer withAttributes(ByteBuffer batch, int attributes) {
    return resealed(batch.putShort(ATTRIBUTES, (short) attributes));
  }

  private static ByteBuffer resealed(ByteBuffer batch) {
    CRC32C crc = new CRC32C();
    crc.update(batch.duplicate().position(ATTRIBUTES));
    return batch.putInt(CRC, (int) crc.getValue());
  }
}
