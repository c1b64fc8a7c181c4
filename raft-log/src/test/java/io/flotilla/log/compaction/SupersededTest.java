package io.flotilla.log.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.log.HostConfig;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.segment.SegmentLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupersededTest {
  private static final long SEED = 3;

  @TempDir private Path directory;

  private final BitSet expected = new BitSet();

  private Superseded note(int records, int keys, int bufferBytes) {
    Superseded superseded =
        new Superseded(new SegmentLog(Disk.local(), directory).scratch(), bufferBytes);
    Random random = new Random(SEED);
    Map<Integer, Integer> latest = new HashMap<>();
    for (int offset = 0; offset < records; offset++) {
      int key = random.nextInt(10) == 0 ? 0 : random.nextInt(keys);
      Optional.ofNullable(latest.put(key, offset)).ifPresent(expected::set);
      superseded.add(ByteBuffer.allocate(Integer.BYTES).putInt(0, key), offset);
    }
    return superseded;
  }

  private static BitSet found(Superseded superseded, int records) {
    for (boolean more = true; more; ) {
      more = superseded.sortSome();
    }
    BitSet found = new BitSet();
    IntStream.range(0, records).filter(superseded::contains).forEach(found::set);
    return found;
  }

  @Test
  void itFindsExactlyTheSupersededRecordsAmongFarMoreKeysThanItsMemoryHolds() {
    Superseded superseded = note(100_000, 60_000, HostConfig.MIN_COMPACTION_BUFFER_BYTES);

    assertThat(found(superseded, 100_000)).as("seed " + SEED).isEqualTo(expected);
    assertThat(superseded.isComplete()).isTrue();
  }

  @Test
  void aFullSetStillKnowsItsHashesAndTakesAllOthersForNew() {
    HashSet128 set = new HashSet128(160, 100);

    assertThat(LongStream.range(0, 8)).allMatch(hash -> set.add(2 * hash, hash));
    assertThat(set.hasOverflowed()).isFalse();
    assertThat(List.of(set.add(40, 3), set.add(40, 3), set.add(6, 3)))
        .containsExactly(true, true, false);
    assertThat(set.hasOverflowed()).isTrue();
  }

  @Test
  void damageToItsFileIsAnErrorAndNeverAWrongAnswer() throws IOException {
    Superseded superseded = note(10_000, 5000, HostConfig.MIN_COMPACTION_BUFFER_BYTES);
    try (DiskFile file = Disk.local().open(directory.resolve("scratch.log"))) {
      file.write(1000, ByteBuffer.wrap("damage".getBytes(StandardCharsets.UTF_8)));
    }

    assertThatThrownBy(() -> found(superseded, 10_000))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("damaged");
  }
}
