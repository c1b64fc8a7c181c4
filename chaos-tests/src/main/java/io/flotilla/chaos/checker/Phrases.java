package io.flotilla.chaos.checker;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Numbers and lists as witnesses and reports write them, the same in every locale. */
public final class Phrases {
  private static final int MAX_LISTED = 10;

  private Phrases() {}

  /** Such as "12.345 s". */
  public static String seconds(long micros) {
    return String.format(Locale.ROOT, "%.3f s", micros / 1e6);
  }

  /** Such as "1,234". Values and offsets are written without commas, to be searched for. */
  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Such as "1 write" or "1,234 writes". */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as "node 2" or "nodes 1, 3". */
  public static String list(String noun, Collection<Integer> ids) {
    if (ids.isEmpty()) {
      return "no " + noun;
    }
    String listed =
        ids.stream().limit(MAX_LISTED).map(String::valueOf).collect(Collectors.joining(", "));
    String rest = ids.size() > MAX_LISTED ? " and " + (ids.size() - MAX_LISTED) + " more" : "";
    return noun + (ids.size() == 1 ? " " : "s ") + listed + rest;
  }

  /** Such as "offset 4" or "offsets 4 to 9", for those from {@code start} and below {@code end}. */
  static String offsets(long start, long end) {
    return end - start == 1 ? "offset " + start : "offsets " + start + " to " + (end - 1);
  }
}
