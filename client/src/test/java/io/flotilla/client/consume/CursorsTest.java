package io.flotilla.client.consume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.flotilla.client.Compression;
import io.flotilla.client.NewRecord;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.batch.BatchBuilder;
import io.flotilla.v1.RecordsProto.FetchResponse;
import java.nio.ByteBuffer;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CursorsTest {
  private static final TopicPartition FIRST = new TopicPartition("t", 0);
  private static final TopicPartition SECOND = new TopicPartition("t", 1);

  /** The flags of an LZ4 frame, after the batch's header and the frame's magic number. */
  private static final int FRAME_FLAGS_POSITION = 61 + 4;

  private final Cursors cursors = new Cursors();

  @Test
  void aFaultInACodecMovesNoPositionPastARecordThatWasNotReturned() {
    cursors.add(FIRST, "");
    cursors.add(SECOND, "");
    cursors.all().forEach(cursor -> cursor.moveTo(0));
    fetch(FIRST, 0, true);
    fetch(SECOND, 0, true);
    fetch(SECOND, 1, false);

    assertThatThrownBy(() -> cursors.drain(10)).isInstanceOf(RuntimeException.class);

    assertThat(cursors.positions(cursors.partitions())).isEqualTo(Map.of(FIRST, 0L, SECOND, 0L));
    assertThat(cursors.all()).extracting(Cursor::fetchOffset).containsOnly(0L);
    fetch(FIRST, 0, true);
    fetch(SECOND, 0, true);
    assertThat(cursors.drain(10))
        .extracting(StoredRecord::partition)
        .containsExactly(FIRST, SECOND);
  }

  /** An unreadable batch has a good checksum, and a frame of a version that the codec throws at. */
  private void fetch(TopicPartition partition, long offset, boolean readable) {
    BatchBuilder builder = new BatchBuilder(0);
    builder.add(NewRecord.of("t", "x".repeat(1_000)), 0);
    builder.seal(Compression.LZ4);
    ByteBuffer bytes = builder.stamp(-1, (short) -1, -1).putLong(0, offset);
    if (!readable) {
      bytes.put(FRAME_FLAGS_POSITION, (byte) 0);
    }
    ByteString batch = ByteString.copyFrom(builder.stamp(-1, (short) -1, -1));
    cursors
        .get(partition)
        .fetched(
            FetchResponse.Part.newBuilder().setEncoded(batch).setNextOffset(offset + 1).build());
  }
}
