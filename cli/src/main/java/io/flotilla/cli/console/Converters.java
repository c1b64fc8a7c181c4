package io.flotilla.cli.console;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options, and says what a wrong one should look like. */
public final class Converters {
  private static final Pattern DURATION = Pattern.compile("([0-9]{1,9}) ?(ms|s|m|h|d)");
  private static final Pattern WHOLE = Pattern.compile("[0-9]{1,18}|[0-9]{1,3}([,_][0-9]{3}){1,5}");
  private static final Map<String, Long> UNIT_MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private Converters() {}

  /** No option takes a negative number, so that is refused here for all of them. */
  public static void register(CommandLine commands) {
    commands
        .registerConverter(Duration.class, Converters::duration)
        .registerConverter(Instant.class, Converters::time)
        .registerConverter(Long.class, text -> whole(text, Long.MAX_VALUE))
        .registerConverter(long.class, text -> whole(text, Long.MAX_VALUE))
        .registerConverter(Integer.class, text -> (int) whole(text, Integer.MAX_VALUE))
        .registerConverter(int.class, text -> (int) whole(text, Integer.MAX_VALUE));
  }

  private static long whole(String text, long most) {
    if (!WHOLE.matcher(text.strip()).matches()) {
      throw new TypeConversionException("'" + text + "' is not a whole number from 0 up");
    }
    long number = Long.parseLong(text.strip().replaceAll("[,_]", ""));
    if (number > most) {
      throw new TypeConversionException(text + " is more than " + Words.number(most));
    }
    return number;
  }

  static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new TypeConversionException(
          "'" + text + "' is not a duration, like 500ms, 30s, 5m, 2h or 7d");
    }
    return Duration.ofMillis(
        Long.parseLong(parts.group(1)) * UNIT_MILLIS.getOrDefault(parts.group(2), 0L));
  }

  /** No record is older than 1970, so an earlier time means the same as that. */
  static Instant time(String text) {
    Instant time = anyTime(text.strip());
    return time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time;
  }

  private static Instant anyTime(String text) {
    // Fewer digits could as well be seconds, or a date without its dashes.
    if (text.matches("[0-9]{13}")) {
      return Instant.ofEpochMilli(Long.parseLong(text));
    }
    if (DURATION.matcher(text.toLowerCase(Locale.ROOT)).matches()) {
      return Instant.now().minus(duration(text));
    }
    ZoneId here = ZoneId.systemDefault();
    try {
      if (text.matches("[0-9]{4}-[0-9]{2}-[0-9]{2}")) {
        return LocalDate.parse(text).atStartOfDay(here).toInstant();
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
      return Instant.from(time instanceof LocalDateTime local ? local.atZone(here) : time);
    } catch (DateTimeParseException e) {
      throw new TypeConversionException(
          "'" + text + "' is not a time, like 2026-05-17T09:30:00Z, or 15m for that long ago");
    }
  }
}
