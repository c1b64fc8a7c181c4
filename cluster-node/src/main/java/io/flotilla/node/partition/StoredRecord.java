package io.flotilla.node.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * One record of a stored batch. Its headers stay encoded until some are asked for: a header may
 * take two bytes there and a hundred as objects, and a record may have millions.
 *
 * @param timestamp -1 if it has none
 * @param size in bytes, once it is decompressed
 */
public record StoredRecord(
    long offset,
    long timestamp,
    @Nullable ByteBuffer key,
    @Nullable ByteBuffer value,
    int headerCount,
    ByteBuffer encodedHeaders,
    int size) {

  /** Names need not be unique. */
  public record Header(String name, @Nullable ByteBuffer value) {}

  /** Takes the bytes that follow a record's length, which were checked when it was produced. */
  static StoredRecord of(Batch batch, ByteBuffer bytes) {
    bytes.get(); // Its attributes, of which none is defined.
    long ownTimestamp = batch.baseTimestamp() + ByteUtils.readVarlong(bytes);
    long offset = batch.baseOffset() + ByteUtils.readVarint(bytes);
    ByteBuffer key = readField(bytes);
    ByteBuffer value = readField(bytes);
    int headerCount = ByteUtils.readVarint(bytes);
    long timestamp = batch.hasLogAppendTime() ? batch.maxTimestamp() : ownTimestamp;
    return new StoredRecord(
        offset, timestamp, key, value, headerCount, bytes.slice(), bytes.limit());
  }

  /** The first headers, up to a number. */
  public List<Header> headers(int limit) {
    ByteBuffer bytes = encodedHeaders.duplicate();
    List<Header> headers = new ArrayList<>();
    while (headers.size() < Math.min(headerCount, limit)) {
      String name = UTF_8.decode(requireNonNull(readField(bytes))).toString();
      headers.add(new Header(name, readField(bytes)));
    }
    return headers;
  }

  private static @Nullable ByteBuffer readField(ByteBuffer bytes) {
    int length = ByteUtils.readVarint(bytes);
    if (length < 0) {
      return null;
    }
    ByteBuffer field = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return field;
  }
}
