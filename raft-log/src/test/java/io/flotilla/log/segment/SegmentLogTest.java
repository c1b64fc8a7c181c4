package io.flotilla.log.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.Slice;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.Order;
import io.flotilla.log.entry.TestBatches;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks reads against a list of the batches, over random entries, segments and limits. */
class SegmentLogTest {
  private static final long SEED = 11;

  private final Random random = new Random(SEED);
  private final List<BatchHeader> batches = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private SegmentLog log;

  @BeforeEach
  void fill(@TempDir Path directory) throws IOException {
    log = new SegmentLog(Disk.local(), directory);
    for (int index = 0; index < 900; index++) {
      ByteBuf payload = Unpooled.buffer();
      long offset = log.endOffset();
      for (int count = random.nextInt(5); count > 0; count--) {
        int records = 1 + random.nextInt(3);
        long timestamp = random.nextInt(10) == 0 ? -1 : index * 10L + random.nextInt(200);
        ByteBuf batch =
            TestBatches.batch(offset, 70 + random.nextInt(400), records, timestamp, -1, 0, -1);
        BatchHeader.stamp(batch, 0, offset, 1);
        payload.writeBytes(batch);
        offset += records;
      }
      entries.add(
          Entry.of(
              1 + index / 100,
              index,
              payload.isReadable() ? Entry.Kind.RECORDS : Entry.Kind.MEMBERSHIP,
              payload));
      if (index % 250 == 249) {
        entries.set(index, Order.ROLL.toEntry(1 + index / 100, index));
      }
      batches.addAll(entries.get(index).batches());
      log.append(entries.get(index), entries.get(index).batches(), 0);
    }
  }

  @AfterEach
  void close() {
    log.close();
  }

  @Test
  void aReadStartsWithTheBatchThatHoldsTheOffsetAndKeepsToItsLimit() throws IOException {
    for (int attempt = 0; attempt < 3000; attempt++) {
      long offset = random.nextLong(log.endOffset());
      int maxBytes = random.nextInt(random.nextBoolean() ? 600 : 20_000);
      boolean atLeastOne = random.nextBoolean();
      List<BatchHeader> rest =
          batches.stream().filter(batch -> batch.endOffset() > offset).toList();
      Slice slice = log.reader().read(offset, maxBytes, atLeastOne, random.nextBoolean());

      List<Long> found = List.copyOf(TestBatches.contents(slice).keySet());
      List<BatchHeader> expected = rest.subList(0, found.size());
      assertThat(found)
          .as("seed " + SEED)
          .isEqualTo(expected.stream().map(BatchHeader::baseOffset).toList());
      assertThat(found.isEmpty()).isEqualTo(!atLeastOne && rest.get(0).size() > maxBytes);
      assertThat(slice.size())
          .isLessThanOrEqualTo(Math.max(maxBytes, atLeastOne ? rest.get(0).size() : 0));
      assertThat(slice.nextOffset())
          .isEqualTo(found.isEmpty() ? offset : expected.get(found.size() - 1).endOffset());
    }
    assertThat(log.reader().read(log.endOffset(), 1000, true, true).size()).isZero();
  }

  @Test
  void aLookupByTimeFindsTheFirstBatchAtOrAfterItEvenWhenTimesAreOutOfOrderOrMissing()
      throws IOException {
    for (long time = 0; time < 9400; time += 7) {
      long wanted = time;
      long from = random.nextBoolean() ? 0 : random.nextLong(log.endOffset());
      assertThat(TestBatches.contents(log.reader().readAtTimestamp(time, from)).keySet())
          .as("seed " + SEED)
          .containsExactlyElementsOf(
              batches.stream()
                  .filter(batch -> batch.maxTimestamp() >= wanted && batch.endOffset() > from)
                  .limit(1)
                  .map(BatchHeader::baseOffset)
                  .toList());
    }
    assertThat(log.reader().maxTimestamp())
        .isEqualTo(batches.stream().mapToLong(BatchHeader::maxTimestamp).max().orElseThrow());
  }

  @Test
  void entriesComeBackWithTheirTermsKindsAndBoundaries() throws IOException {
    List<Entry> read = new ArrayList<>();
    while (read.size() < entries.size()) {
      read.addAll(log.reader().entries(read.size(), random.nextInt(5000)));
    }
    assertThat(read).isEqualTo(entries);
    read.forEach(Entry::release);
  }
}
