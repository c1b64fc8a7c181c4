package io.flotilla.client.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.Header;
import io.flotilla.client.StoredRecord;
import io.flotilla.client.TopicPartition;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the records of whole batches, and expands one batch at a time. */
public final class BatchReader {
  /** What a node lets the records of one batch expand to. */
  private static final int MAX_EXPANDED_BYTES = 64 << 20;

  private final TopicPartition partition;
  private final ByteString bytes;
  private final ByteBuffer batches;
  private CodedInputStream records = CodedInputStream.newInstance(new byte[0]);
  private int recordsLeft;
  private long baseOffset;
  private long baseTimestamp;
  private boolean hasAppendTime;

  public BatchReader(TopicPartition partition, ByteString bytes) {
    this.partition = partition;
    this.bytes = bytes;
    batches = bytes.asReadOnlyByteBuffer().slice();
  }

  public boolean isAtEnd() {
    return recordsLeft == 0 && !batches.hasRemaining();
  }

  /**
   * The next record, or null at the end.
   *
   * @throws FlotillaException if a batch is damaged
   */
  public @Nullable StoredRecord next() {
    try {
      while (recordsLeft == 0) {
        if (!batches.hasRemaining()) {
          return null;
        }
        openBatch();
      }
      recordsLeft--;
      return readRecord();
    } catch (IOException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new FlotillaException(
          FlotillaException.Reason.INVALID_RECORD,
          "The batch at offset %d of %s cannot be read (%s)."
              .formatted(baseOffset, partition, e.getMessage()),
          true,
          false);
    }
  }

  private void openBatch() throws IOException {
    int start = batches.position();
    baseOffset = batches.getLong(start + Layout.BASE_OFFSET);
    int end = start + Layout.LEADER_EPOCH + batches.getInt(start + Layout.LENGTH);
    batches.position(end);
    if (batches.getInt(start + Layout.CRC) != Layout.checksum(batches.slice(start, end - start))) {
      throw new IOException("it does not match its checksum");
    }
    short attributes = batches.getShort(start + Layout.ATTRIBUTES);
    hasAppendTime = (attributes & Layout.APPEND_TIME_BIT) != 0;
    baseTimestamp =
        batches.getLong(start + (hasAppendTime ? Layout.MAX_TIMESTAMP : Layout.BASE_TIMESTAMP));
    ByteString payload = bytes.substring(start + Layout.HEADER_BYTES, end);
    int codecId = attributes & Layout.CODEC_BITS;
    if (codecId == 0) {
      records = payload.newCodedInput();
    } else {
      try (InputStream plain = Codecs.expanding(codecId, payload.newInput())) {
        records = CodedInputStream.newInstance(plain.readNBytes(MAX_EXPANDED_BYTES));
      }
    }
    recordsLeft =
        (attributes & Layout.CONTROL_BIT) != 0 ? 0 : batches.getInt(start + Layout.RECORD_COUNT);
  }

  /** A record's numbers are encoded as protobuf's sint32 and sint64 are. */
  private StoredRecord readRecord() throws IOException {
    records.readSInt32(); // Its length.
    records.readRawByte(); // Its attributes, of which none is defined.
    long timestampDelta = records.readSInt64();
    long offset = baseOffset + records.readSInt32();
    byte[] key = readField();
    byte[] value = readField();
    int headerCount = records.readSInt32();
    List<Header> headers = headerCount == 0 ? List.of() : new ArrayList<>();
    for (int i = 0; i < headerCount; i++) {
      headers.add(
          new Header(new String(records.readRawBytes(records.readSInt32()), UTF_8), readField()));
    }
    return new StoredRecord(
        partition,
        offset,
        hasAppendTime ? baseTimestamp : baseTimestamp + timestampDelta,
        key,
        value,
        headers);
  }

  private byte @Nullable [] readField() throws IOException {
    int length = records.readSInt32();
    return length < 0 ? null : records.readRawBytes(length);
  }
}
