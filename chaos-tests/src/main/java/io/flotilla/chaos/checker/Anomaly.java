package io.flotilla.chaos.checker;

import java.util.List;

/**
 * All the cases of one rule in a history.
 *
 * @param witnesses a few early cases, from different seconds or different keys
 * @param timesMicros the time of the first case in each second that has one
 */
public record Anomaly(Rule rule, long count, List<Witness> witnesses, List<Long> timesMicros) {
  /** One case: when it happened, and a sentence with the values and offsets that show it. */
  public record Witness(long timeMicros, String text) {}
}
