package io.flotilla.cli.console;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collection;
import java.util.Locale;

/** Numbers, lists and other people's text, as they are shown to a person. */
public final class Words {
  private static final int LONGEST_LIST = 5;

  private Words() {}

  /** Such as "1 record" and "1,200 records". */
  public static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** The first few, and how many more there are. */
  public static String some(Collection<?> items) {
    String first = items.stream().limit(LONGEST_LIST).map(String::valueOf).collect(joining(", "));
    int more = items.size() - LONGEST_LIST;
    return more > 0 ? first + " and " + number(more) + " more" : first;
  }

  /** In its two largest units, such as "3m05s". */
  public static String duration(Duration time) {
    if (time.toDays() > 0) {
      return String.format(Locale.ROOT, "%dd%02dh", time.toDays(), time.toHoursPart());
    }
    if (time.toHours() > 0) {
      return String.format(Locale.ROOT, "%dh%02dm", time.toHours(), time.toMinutesPart());
    }
    if (time.toMinutes() > 0) {
      return String.format(Locale.ROOT, "%dm%02ds", time.toMinutes(), time.toSecondsPart());
    }
    return time.isZero() ? "0s" : String.format(Locale.ROOT, "%.1fs", time.toMillis() / 1e3);
  }

  /** Spells out control characters, so that a name cannot break a table or steer the terminal. */
  public static String printable(String text) {
    StringBuilder shown = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (Character.isISOControl(letter)) {
        shown.append("\\x%02x".formatted((int) letter));
      } else {
        shown.append(letter);
      }
    }
    return shown.toString();
  }

  /** The sentence without its full stop, so that more can follow. */
  public static String clause(String sentence) {
    return sentence.endsWith(".") ? sentence.substring(0, sentence.length() - 1) : sentence;
  }

  /** How to call this program with these arguments, fit to be pasted into a shell. */
  public static String command(String arguments) {
    return quoted(System.getProperty("flotilla.command", "flotilla")) + " " + arguments;
  }

  /** As one word of a shell command. */
  public static String quoted(String word) {
    return word.matches("[\\w./:=@+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
