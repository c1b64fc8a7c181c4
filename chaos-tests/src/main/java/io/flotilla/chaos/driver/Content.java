package io.flotilla.chaos.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a record holds. Both libraries store it as the same bytes.
 *
 * @param tag the text of the record's one header; empty for no header
 */
public record Content(@Nullable Long recordKey, @Nullable Long value, String tag) {
  static final String HEADER = "tag";

  static Content decode(byte @Nullable [] key, byte @Nullable [] value, byte @Nullable [] tag) {
    return new Content(numberOf(key), numberOf(value), tag == null ? "" : new String(tag, UTF_8));
  }

  byte @Nullable [] keyBytes() {
    return bytesOf(recordKey);
  }

  byte @Nullable [] valueBytes() {
    return bytesOf(value);
  }

  private static byte @Nullable [] bytesOf(@Nullable Long number) {
    return number == null ? null : ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  private static @Nullable Long numberOf(byte @Nullable [] bytes) {
    if (bytes != null && bytes.length != Long.BYTES) {
      throw new IllegalStateException("A record has " + bytes.length + " bytes for a number.");
    }
    return bytes == null ? null : ByteBuffer.wrap(bytes).getLong();
  }
}
