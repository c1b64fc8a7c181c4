package io.flotilla.cli.console;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One value of a result, as a table shows it and as JSON has it. */
public record Cell(String text, @Nullable Object json) {
  private static final Cell MISSING = new Cell("-", null);

  /**
   * Takes a cell, text, a number, a truth value, a constant, a list, or an optional one of them.
   */
  static Cell of(@Nullable Object value) {
    if (value == null) {
      return MISSING;
    } else if (value instanceof Cell cell) {
      return cell;
    } else if (value instanceof Optional<?> maybe) {
      return of(maybe.orElse(null));
    } else if (value instanceof OptionalInt maybe) {
      return maybe.isPresent() ? of(maybe.getAsInt()) : MISSING;
    } else if (value instanceof OptionalLong maybe) {
      return maybe.isPresent() ? of(maybe.getAsLong()) : MISSING;
    } else if (value instanceof Enum<?> constant) {
      return of(constant.name().toLowerCase(Locale.ROOT));
    } else if (value instanceof List<?> list) {
      String text = list.stream().map(item -> of(item).text()).collect(joining(","));
      return new Cell(list.isEmpty() ? MISSING.text() : text, list);
    }
    return new Cell(Words.printable(value.toString()), value);
  }

  public static Cell decimal(double value, int places) {
    BigDecimal rounded = BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_UP);
    return new Cell(rounded.toPlainString(), rounded);
  }

  /** A short time, which JSON has as milliseconds. */
  public static Cell millis(Duration time) {
    Cell number = decimal(time.toNanos() / 1e6, 2);
    return new Cell(number.text() + "ms", number.json());
  }

  /** A long time, which JSON has as milliseconds. */
  public static Cell age(Duration time) {
    return new Cell(Words.duration(time), time.toMillis());
  }

  /** A percentage, which JSON has as a number from 0 to 1. */
  public static Cell share(double share) {
    return new Cell(decimal(100 * share, 1).text() + "%", share);
  }
}
