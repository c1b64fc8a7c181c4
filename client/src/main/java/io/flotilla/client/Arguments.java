package io.flotilla.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks that make misuse throw where it happens. */
final class Arguments {
  private static final Duration LONGEST = Duration.ofMillis(Integer.MAX_VALUE);

  private Arguments() {}

  static void atLeast(long least, long value, String what) {
    if (value < least) {
      throw new IllegalArgumentException(
          "%s must be at least %d, not %d.".formatted(what, least, value));
    }
  }

  /** Durations travel as milliseconds in 32 bits. */
  static void millisFrom(long leastMillis, Duration value, String what) {
    if (value.compareTo(LONGEST) > 0 || value.compareTo(Duration.ofMillis(leastMillis)) < 0) {
      throw new IllegalArgumentException(
          "%s must be from %d ms to 24 days, not %s.".formatted(what, leastMillis, value));
    }
  }

  static @Nullable String text(byte @Nullable [] utf8) {
    return utf8 == null ? null : new String(utf8, UTF_8);
  }
}
