package io.flotilla.chaos.report;

import io.flotilla.chaos.checker.Verdict;
import java.util.List;

/** Verdicts as plain text for a terminal. Each result ends with a line break. */
public final class TextReport {
  private TextReport() {}

  /** One run: its outcome, its totals, and each anomaly and doubt. */
  public static String of(Verdict verdict) {
    throw new UnsupportedOperationException();
  }

  /** Several runs, such as all suites or all ack levels, with one row for each. */
  public static String table(List<Verdict> verdicts) {
    throw new UnsupportedOperationException();
  }
}
