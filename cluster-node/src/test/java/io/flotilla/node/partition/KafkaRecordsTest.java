package io.flotilla.node.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.log.RecordFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is written here is read back with Kafka's own reader. */
class KafkaRecordsTest {
  private static final long BASE = 40;
  private static final long SEED = 20_240_611;
  private static final Header[] HEADERS = {new RecordHeader("h", new byte[3])};
  private static final SimpleRecord[] RECORDS = {
    new SimpleRecord(200, bytes("a"), bytes("1"), HEADERS),
    new SimpleRecord(900, bytes("bb"), null),
    new SimpleRecord(100, null, bytes("")),
    new SimpleRecord(300, bytes(""), bytes("4"))
  };

  private final RecordFormat format = new KafkaRecords();

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void showsEachRecordUntilOneFails(CompressionType codec) {
    List<String> seen = new ArrayList<>();

    boolean all =
        format.allMatch(
            batch(codec, RECORDS),
            (offset, key, tombstone) ->
                seen.add(offset + " " + (key == null ? null : UTF_8.decode(key)) + " " + tombstone)
                    && offset < BASE + 2);

    assertThat(all).isFalse();
    assertThat(seen).containsExactly("40 a false", "41 bb true", "42 null false");
    assertThat(format.allMatch(batch(codec, RECORDS), (offset, key, tombstone) -> true)).isTrue();
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void batchThatLosesNothingKeepsItsBytes(CompressionType codec) {
    ByteBuffer batch = batch(codec, RECORDS);

    assertThat(format.filter(batch, (offset, key, tombstone) -> true))
        .isSameAs(batch)
        .isEqualTo(batch(codec, RECORDS));
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void recordsThatStayKeepTheirOffsetsAndTheBatchItsIdentity(CompressionType codec) {
    ByteBuffer once = format.filter(batch(codec, RECORDS), (offset, key, tombstone) -> !tombstone);
    assertThat(read(once).maxTimestamp()).isEqualTo(300);
    RecordBatch twice = read(format.filter(once, (offset, key, tombstone) -> offset != BASE + 3));

    assertThat(twice).map(it -> it.offset()).containsExactly(BASE, BASE + 2);
    assertThat(twice).map(SimpleRecord::new).containsExactly(RECORDS[0], RECORDS[2]);
    assertThat(twice.maxTimestamp()).isEqualTo(200);
    assertThat(twice.compressionType()).isEqualTo(codec);
    assertThat(identityOf(twice)).isEqualTo(identityOf(read(batch(codec, RECORDS))));
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void batchThatLosesEverythingIsABareHeader(CompressionType codec) {
    ByteBuffer empty = format.filter(batch(codec, RECORDS), (offset, key, tombstone) -> false);

    assertThat(empty.remaining()).isEqualTo(Batch.HEADER_BYTES);
    assertThat(read(empty)).isEmpty();
    assertThat(read(empty).maxTimestamp()).isEqualTo(-1);
    assertThat(identityOf(read(empty))).isEqualTo(identityOf(read(batch(codec, RECORDS))));
    assertThat(format.allMatch(empty, (offset, key, tombstone) -> false)).isTrue();
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void appendTimeOutlastsCompaction(CompressionType codec) {
    ByteBuffer batch = batch(codec, RECORDS);
    new Batch(batch.slice()).stampAppendTime(555);

    RecordBatch left = read(format.filter(batch, (offset, key, tombstone) -> offset < BASE + 2));

    assertThat(left).map(it -> it.timestamp()).containsExactly(555L, 555L);
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void largeBatchIsFilteredAndRecompressedToEveryCodec(CompressionType codec) {
    Random random = new Random(SEED);
    SimpleRecord[] records = new SimpleRecord[60];
    Arrays.setAll(
        records, i -> new SimpleRecord(i, bytes("k" + i), new byte[random.nextInt(40_000)]));
    ByteBuffer odd = format.filter(batch(codec, records), (offset, key, dead) -> offset % 2 == 1);
    List<SimpleRecord> expected =
        Arrays.stream(records).filter(it -> it.timestamp() % 2 == 1).toList();

    for (CompressionType target : CompressionType.values()) {
      Batch result =
          BatchWriter.recompress(new Batch(odd), Compression.of(target).build(), 4 << 20);

      RecordBatch read = read(result.bytes());
      assertThat(read.compressionType()).isEqualTo(target);
      assertThat(StreamSupport.stream(read.spliterator(), false).map(SimpleRecord::new).toList())
          .isEqualTo(expected);
    }
  }

  @Test
  void controlBatchIsLeftWhole() {
    EndTransactionMarker abort = new EndTransactionMarker(ControlRecordType.ABORT, 1);
    ByteBuffer marker = MemoryRecords.withEndTransactionMarker(7, (short) 1, abort).buffer();

    assertThat(format.filter(marker, (offset, key, tombstone) -> false)).isSameAs(marker);
    assertThat(format.allMatch(marker, (offset, key, tombstone) -> false)).isTrue();
  }

  @Test
  void recompressedBatchesThatWaitAreBoundedByWhatTheyGrew() {
    Batch small =
        new Batch(batch(CompressionType.ZSTD, new SimpleRecord(new byte[20 << 20])).slice());
    Recompressor recompressor = new Recompressor();
    CompletableFuture<Void> answered = new CompletableFuture<>();
    Runnable expand = () -> recompressor.recompress(small, Compression.NONE, 32 << 20, answered);

    assertThatThrownBy(() -> List.of(1, 2, 3, 4).forEach(round -> expand.run()))
        .hasFieldOrPropertyWithValue("reason", PartitionException.Reason.NO_ROOM);

    answered.complete(null);
    expand.run();
  }

  private static List<Number> identityOf(RecordBatch batch) {
    return List.of(
        batch.baseOffset(),
        batch.lastOffset(),
        batch.partitionLeaderEpoch(),
        batch.producerId(),
        batch.producerEpoch(),
        batch.baseSequence(),
        batch.lastSequence());
  }

  private static RecordBatch read(ByteBuffer bytes) {
    RecordBatch batch = MemoryRecords.readableRecords(bytes.slice()).firstBatch();
    batch.ensureValid();
    assertThat(batch.sizeInBytes()).isEqualTo(bytes.remaining());
    return batch;
  }

  /** In direct memory, and not at the start of its buffer. */
  private static ByteBuffer batch(CompressionType codec, SimpleRecord... records) {
    ByteBuffer built =
        MemoryRecords.withIdempotentRecords(
                BASE, Compression.of(codec).build(), 7, (short) 2, 11, 5, records)
            .buffer();
    return ByteBuffer.allocateDirect(built.remaining() + 3).position(3).put(built).position(3);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
