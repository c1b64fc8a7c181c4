package io.flotilla.chaos.cli;

import static java.util.stream.Collectors.joining;

import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.schedule.Suite;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
final class Words {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6}) ?([smh]?)");

  private Words() {}

  static Duration duration(String word) {
    Matcher parts = DURATION.matcher(tidy(word));
    if (!parts.matches()) {
      throw new TypeConversionException("'" + word + "' is not a time like 90s, 5m or 1h");
    }
    return Duration.parse(
        "PT" + parts.group(1) + (parts.group(2).isEmpty() ? "s" : parts.group(2)));
  }

  /** Kafka also spells all as -1. */
  static Acks acks(String word) {
    return oneOf(tidy(word).equals("-1") ? "all" : word, List.of(Acks.values()), Acks::toString);
  }

  static Workload workload(String word) {
    return oneOf(word, List.of(Workload.values()), Workload::toString);
  }

  static ClientChoice client(String word) {
    return oneOf(word, List.of(ClientChoice.values()), ClientChoice::toString);
  }

  static Fault fault(String word) {
    return oneOf(word, Suite.MIXED.faults(), Fault::name);
  }

  static <T> T oneOf(String word, List<T> choices, Function<T, String> name) {
    return choices.stream()
        .filter(choice -> name.apply(choice).equals(tidy(word)))
        .findFirst()
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'%s' is none of %s"
                        .formatted(word, choices.stream().map(name).collect(joining(", ")))));
  }

  private static String tidy(String word) {
    return word.strip().toLowerCase(Locale.ROOT);
  }
}
