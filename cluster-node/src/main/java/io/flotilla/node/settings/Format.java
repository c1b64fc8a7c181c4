package io.flotilla.node.settings;

import io.flotilla.node.settings.Setting.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * How the text of a setting becomes a value.
 *
 * @param accepts completes the sentence "it must be ..."
 * @param spelling gives valid text its usual letter case
 * @param reader throws {@link IllegalArgumentException} for text that {@code accepts} rules out, or
 *     {@link SettingsException} if it has more to say
 */
record Format<T>(
    Kind kind,
    String accepts,
    UnaryOperator<String> spelling,
    Function<String, T> reader,
    boolean mayBeEmpty) {
  Format(Kind kind, String accepts, UnaryOperator<String> spelling, Function<String, T> reader) {
    this(kind, accepts, spelling, reader, false);
  }

  static <T> Format<T> of(Kind kind, String accepts, Function<String, T> reader) {
    return new Format<>(kind, accepts, UnaryOperator.identity(), reader);
  }

  static Format<Boolean> trueOrFalse() {
    return new Format<>(
        Kind.BOOLEAN,
        "true or false",
        text -> text.toLowerCase(Locale.ROOT),
        text -> {
          require(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
          return Boolean.parseBoolean(text);
        });
  }

  static Format<Integer> integer(int min, int max) {
    return wholeNumber(Kind.INT, min, max).map(Long::intValue);
  }

  static Format<Integer> integerFrom(int min) {
    return integer(min, Integer.MAX_VALUE);
  }

  static Format<Long> longFrom(long min) {
    return wholeNumber(Kind.LONG, min, Long.MAX_VALUE);
  }

  static Format<Duration> millis(long min, Duration max) {
    return wholeNumber(Kind.LONG, min, max.toMillis()).map(Duration::ofMillis);
  }

  static Format<Double> ratio() {
    return of(
        Kind.DOUBLE,
        "a number from 0 to 1",
        text -> {
          double value = Double.parseDouble(text);
          require(value >= 0 && value <= 1);
          return value;
        });
  }

  /** For a Kafka setting of which Flotilla has just one behaviour. */
  static Format<String> only(Kind kind, String value, String reason) {
    return new Format<>(
        kind,
        value + ", because " + reason,
        text -> value,
        text -> {
          require(text.equalsIgnoreCase(value));
          return value;
        });
  }

  /** One of some words, in any letter case. */
  static Format<String> oneOf(String... words) {
    UnaryOperator<String> spelling =
        text ->
            Stream.of(words)
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(IllegalArgumentException::new);
    List<String> allButLast = List.of(words).subList(0, words.length - 1);
    String accepts = String.join(", ", allButLast) + " or " + words[words.length - 1];
    return new Format<>(Kind.STRING, accepts, spelling, spelling);
  }

  /** Takes one more value. */
  Format<T> or(T extra) {
    String written = String.valueOf(extra);
    return new Format<>(
        kind,
        accepts + ", or " + written,
        spelling,
        text -> text.equals(written) ? extra : reader.apply(text));
  }

  <U> Format<U> map(Function<T, U> conversion) {
    return new Format<>(kind, accepts, spelling, reader.andThen(conversion), mayBeEmpty);
  }

  T parse(String key, String text) {
    String trimmed = Text.trim(text);
    if (trimmed.isEmpty() && !mayBeEmpty) {
      throw missingValue(key);
    }
    try {
      return reader.apply(trimmed);
    } catch (IllegalArgumentException e) {
      throw new SettingsException(
          key + " is " + Text.quote(trimmed) + ", but it must be " + accepts + ".", e);
    }
  }

  SettingsException missingValue(String key) {
    return new SettingsException(key + " has no value, but it must be " + accepts + ".");
  }

  String canonical(String key, String text) {
    parse(key, text);
    return spelling.apply(Text.trim(text));
  }

  static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException("not a valid value");
    }
  }

  private static Format<Long> wholeNumber(Kind kind, long min, long max) {
    boolean open = max == (kind == Kind.INT ? Integer.MAX_VALUE : Long.MAX_VALUE);
    String range = "from " + min + " to " + (open ? (kind == Kind.INT ? "2^31-1" : "2^63-1") : max);
    return new Format<>(
        kind,
        "a whole number " + range,
        text -> Long.toString(Long.parseLong(text)),
        text -> {
          long value = Long.parseLong(text);
          require(value >= min && value <= max);
          return value;
        });
  }
}
