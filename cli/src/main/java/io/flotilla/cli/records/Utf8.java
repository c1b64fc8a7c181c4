package io.flotilla.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tells text from other bytes. */
final class Utf8 {
  private Utf8() {}

  /** The text; or null unless writing it out again gives exactly these bytes. */
  static @Nullable String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
  }
}
