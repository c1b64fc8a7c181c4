package io.flotilla.node.groups.consumer;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.flotilla.node.groups.GroupException;
import java.util.function.Predicate;

/** A subscription's pattern. RE2 matches in linear time, and the limits keep its program small. */
final class TopicPattern {
  /** Compiling recurses as deep as the text is long, and matching as the program is. */
  private static final int MAX_CHARS = 1_000;

  private static final int MAX_INSTRUCTIONS = 1_500;

  /** No topic name has other characters, and RE2/J loops for ever on folding the case of some. */
  private static final Pattern BEYOND_ASCII = Pattern.compile("[^\\x00-\\x7f]|\\\\(x\\{|p|P)");

  /** Compiling writes out each counted repeat, so the size is bounded roughly before that. */
  private static final double MAX_EXPANDED_CHARS = 1_000_000;

  /** A counted repeat, with the end of a group or quotation if it follows one, and its bound. */
  private static final Pattern REPEAT = Pattern.compile("(\\)|\\\\E)?\\{(?:\\d*,)?(\\d+),?\\}");

  private TopicPattern() {}

  /** Tests whole names. Throws a GroupException if the pattern is not valid, or is too large. */
  static Predicate<String> compile(String text) {
    if (text.length() > MAX_CHARS || expandedChars(text) > MAX_EXPANDED_CHARS) {
      throw invalid("it is too large");
    }
    if (BEYOND_ASCII.matcher(text).find()) {
      throw invalid("topic names are ASCII, so it cannot name other characters or Unicode classes");
    }
    try {
      Pattern pattern = Pattern.compile(text);
      if (pattern.programSize() > MAX_INSTRUCTIONS) {
        throw invalid("it is too large");
      }
      return pattern::matches;
    } catch (PatternSyntaxException e) {
      throw invalid(e.getDescription());
    }
  }

  /** Only repeats of groups can nest, and so multiply. */
  private static double expandedChars(String text) {
    double ofGroups = 1;
    double ofAtoms = 1;
    for (Matcher repeat = REPEAT.matcher(text); repeat.find(); ) {
      double times = Math.max(1, Double.parseDouble(repeat.group(2)));
      if (repeat.group(1) == null) {
        ofAtoms = Math.max(ofAtoms, times);
      } else {
        ofGroups *= times;
      }
    }
    return text.length() * ofGroups * ofAtoms;
  }

  private static GroupException invalid(String cause) {
    return new GroupException(
        GroupException.Reason.INVALID_PATTERN, "The RE2 pattern cannot be used: " + cause + ".");
  }
}
