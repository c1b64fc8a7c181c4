package io.flotilla.node.console.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * A key or a value, as either text or bytes. Text is UTF-8 with no control characters but tabs and
 * line ends, since the small numbers of a binary format are valid UTF-8 too.
 *
 * @param size of all of it, in bytes
 * @param truncated whether only its start is here
 */
record Content(int size, boolean truncated, @Nullable String text, @Nullable String base64) {
  static @Nullable Content of(@Nullable ByteBuffer bytes, int maxBytes) {
    if (bytes == null) {
      return null;
    }
    byte[] start = new byte[Math.min(bytes.remaining(), maxBytes)];
    bytes.get(bytes.position(), start);
    boolean truncated = start.length < bytes.remaining();
    String text = textOf(start, truncated);
    return new Content(
        bytes.remaining(),
        truncated,
        text,
        text == null ? Base64.getEncoder().encodeToString(start) : null);
  }

  /** A character that the cut goes through is left out. */
  private static @Nullable String textOf(byte[] bytes, boolean truncated) {
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean isUtf8 = !UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, !truncated).isError();
    return isUtf8 && text.flip().chars().noneMatch(Content::isUnprintable) ? text.toString() : null;
  }

  private static boolean isUnprintable(int letter) {
    return Character.isISOControl(letter) && letter != '\t' && letter != '\n' && letter != '\r';
  }
}
