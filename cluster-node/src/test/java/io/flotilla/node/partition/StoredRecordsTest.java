package io.flotilla.node.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StoredRecordsTest {
  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void recordsAreReadAsKafkaWroteThemFromBatchToBatch(CompressionType codec) {
    Compression compression = Compression.of(codec).build();
    Header[] headers = {new RecordHeader("é", new byte[] {7}), new RecordHeader("", null)};
    ByteBuffer first =
        MemoryRecords.withRecords(
                40,
                compression,
                new SimpleRecord(9, "key".getBytes(UTF_8), new byte[70_000], headers),
                new SimpleRecord(5, (byte[]) null, null))
            .buffer();
    ByteBuffer second =
        MemoryRecords.withRecords(50, compression, new SimpleRecord(1, new byte[0])).buffer();
    new Batch(second).stampAppendTime(77);
    ByteBuffer both = ByteBuffer.allocate(first.limit() + second.limit()).put(first).put(second);

    try (StoredRecords records = new StoredRecords(both.flip())) {
      StoredRecord full = nextOf(records);
      assertThat(full.key()).isEqualTo(UTF_8.encode("key"));
      assertThat(full.value()).isEqualTo(ByteBuffer.allocate(70_000));
      assertThat(full.headers(3))
          .containsExactly(
              new StoredRecord.Header("é", ByteBuffer.wrap(new byte[] {7})),
              new StoredRecord.Header("", null));
      assertThat(nextOf(records))
          .extracting("offset", "timestamp", "key", "value")
          .containsExactly(41L, 5L, null, null);
      assertThat(nextOf(records)).extracting("offset", "timestamp").containsExactly(50L, 77L);
      assertThat(records.hasNext()).isFalse();
    }
  }

  @Test
  void twoMillionHeadersTakeLittleMoreMemoryThanTheirBytes() {
    Header[] headers = new Header[2_000_000];
    Arrays.fill(headers, new RecordHeader("", null));
    SimpleRecord crowded = new SimpleRecord(1, (byte[]) null, null, headers);
    ByteBuffer batch = MemoryRecords.withRecords(Compression.NONE, crowded).buffer();
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = thread.getCurrentThreadAllocatedBytes();

    try (StoredRecords records = new StoredRecords(batch)) {
      StoredRecord record = nextOf(records);
      int decoded = record.headers(100).size();

      assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(4L * batch.limit());
      assertThat(decoded).isEqualTo(100);
      assertThat(record.headerCount()).isEqualTo(headers.length);
    }
  }

  private static StoredRecord nextOf(StoredRecords records) {
    assertThat(records.hasNext()).isTrue();
    return records.next();
  }
}
