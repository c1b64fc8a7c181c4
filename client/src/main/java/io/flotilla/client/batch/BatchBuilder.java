package io.flotilla.client.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.client.Compression;
import io.flotilla.client.Header;
import io.flotilla.client.NewRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds one batch: records are added, then it is sealed, and then stamped for each sending. */
public final class BatchBuilder {
  private static final int MAX_VARINT_BYTES = 5;

  /** Its attributes, a timestamp, and five numbers. */
  private static final int MAX_RECORD_FRAMING_BYTES = 1 + 10 + 5 * MAX_VARINT_BYTES;

  private static final int MAX_UTF8_BYTES_PER_CHAR = 3;

  private byte[] bytes;
  private int size = Layout.HEADER_BYTES;
  private int count;
  private long baseTimestamp;
  private long maxTimestamp;

  public BatchBuilder(int expectedBytes) {
    bytes = new byte[Layout.HEADER_BYTES + expectedBytes];
  }

  /** The most that a record adds to any batch. */
  public static long maxBytesOf(NewRecord record) {
    long total =
        (long) MAX_RECORD_FRAMING_BYTES + lengthOf(record.key()) + lengthOf(record.value());
    for (int i = 0; i < record.headers().size(); i++) {
      Header header = record.headers().get(i);
      total +=
          2L * MAX_VARINT_BYTES
              + (long) MAX_UTF8_BYTES_PER_CHAR * header.name().length()
              + lengthOf(header.value());
    }
    return total;
  }

  public int size() {
    return size;
  }

  public int count() {
    return count;
  }

  public void add(NewRecord record, long timestampMillis) {
    if (count == 0) {
      baseTimestamp = timestampMillis;
    }
    maxTimestamp = Math.max(maxTimestamp, timestampMillis);
    long timestampDelta = timestampMillis - baseTimestamp;
    List<Header> headers = record.headers();
    int length =
        1
            + sizeOf(timestampDelta)
            + sizeOf(count)
            + sizeOf(record.key())
            + sizeOf(record.value())
            + sizeOf(headers.size());
    for (int i = 0; i < headers.size(); i++) {
      length += sizeOf(headers.get(i).name().getBytes(UTF_8)) + sizeOf(headers.get(i).value());
    }
    int needed = size + MAX_VARINT_BYTES + length;
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(needed, 2 * bytes.length));
    }
    write(length);
    bytes[size++] = 0; // Its attributes, of which none is defined.
    write(timestampDelta);
    write(count++);
    write(record.key());
    write(record.value());
    write(headers.size());
    for (int i = 0; i < headers.size(); i++) {
      write(headers.get(i).name().getBytes(UTF_8));
      write(headers.get(i).value());
    }
  }

  /** Ends the batch. It stays plain if the codec would make it larger, and so perhaps too large. */
  public void seal(Compression codec) {
    boolean compressed = codec != Compression.NONE && shrinksWith(codec);
    ByteBuffer.wrap(bytes)
        .putInt(Layout.LENGTH, size - Layout.LEADER_EPOCH)
        .putInt(Layout.LEADER_EPOCH, -1)
        .put(Layout.MAGIC, Layout.FORMAT)
        .putShort(Layout.ATTRIBUTES, (short) (compressed ? Codecs.idOf(codec) : 0))
        .putInt(Layout.LAST_OFFSET_DELTA, count - 1)
        .putLong(Layout.BASE_TIMESTAMP, baseTimestamp)
        .putLong(Layout.MAX_TIMESTAMP, maxTimestamp)
        .putInt(Layout.RECORD_COUNT, count);
  }

  /** The sealed batch, valid until the next stamp. All three numbers are -1 for no producer. */
  public ByteBuffer stamp(long producerId, short epoch, int sequence) {
    return ByteBuffer.wrap(bytes, 0, size)
        .putLong(Layout.PRODUCER_ID, producerId)
        .putShort(Layout.PRODUCER_EPOCH, epoch)
        .putInt(Layout.BASE_SEQUENCE, sequence)
        .putInt(Layout.CRC, Layout.checksum(ByteBuffer.wrap(bytes, 0, size)));
  }

  private boolean shrinksWith(Compression codec) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream(size / 2);
    packed.write(bytes, 0, Layout.HEADER_BYTES);
    try (OutputStream records = Codecs.compressing(codec, packed)) {
      records.write(bytes, Layout.HEADER_BYTES, size - Layout.HEADER_BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (packed.size() >= size) {
      return false;
    }
    bytes = packed.toByteArray();
    size = bytes.length;
    return true;
  }

  private void write(byte @Nullable [] field) {
    write(field == null ? -1 : field.length);
    if (field != null) {
      System.arraycopy(field, 0, bytes, size, field.length);
      size += field.length;
    }
  }

  private void write(long number) {
    long rest = zigZag(number);
    while ((rest & ~0x7FL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
  }

  private static int sizeOf(byte @Nullable [] field) {
    return field == null ? 1 : sizeOf(field.length) + field.length;
  }

  private static int sizeOf(long number) {
    return (Long.SIZE - Long.numberOfLeadingZeros(zigZag(number) | 1) + 6) / 7;
  }

  private static long zigZag(long number) {
    return (number << 1) ^ (number >> 63);
  }

  private static int lengthOf(byte @Nullable [] field) {
    return field == null ? 0 : field.length;
  }
}
