package io.flotilla.chaos.checker;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.history.Script;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Checks scripts through a file, as a user's history is. */
abstract class CheckerFixture {
  @TempDir Path folder;

  Verdict check(Script script) throws IOException {
    return Checker.check(script.write(folder));
  }

  void assertClean(Script script) throws IOException {
    Verdict verdict = check(script);
    assertThat(verdict.anomalies()).isEmpty();
    assertThat(verdict.doubts()).isEmpty();
    assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.VALID);
  }

  /** The history is invalid by exactly one case of one rule. */
  void assertBreaks(Script script, Rule rule, String witness) throws IOException {
    Verdict verdict = check(script);
    assertFinds(verdict, Verdict.Outcome.INVALID, rule);
    assertThat(verdict.count(rule)).isOne();
    assertThat(verdict.anomalies().get(0).witnesses())
        .extracting(Anomaly.Witness::text)
        .containsExactly(witness);
  }

  static void assertFinds(Verdict verdict, Verdict.Outcome outcome, Rule... rules) {
    assertThat(verdict.anomalies()).extracting(Anomaly::rule).containsExactly(rules);
    assertThat(verdict.outcome()).isEqualTo(outcome);
  }
}
