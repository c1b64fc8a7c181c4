package io.flotilla.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.schedule.Suite;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("chaos")
@Timeout(value = 6, unit = TimeUnit.MINUTES)
class EverySuiteTest {
  private static final long SEED = Long.getLong("seed", 1);

  @ParameterizedTest
  @MethodSource("plainSuites")
  void threeNodesComeThroughTwoRoundsOf(Suite suite) throws IOException {
    int steps = Math.max(5, 2 * suite.faults().size());

    Verdict verdict = Trials.verdictOf(Trials.plan(Trials.THREE_NODES, suite, SEED, steps));

    Trials.assertOutcome(verdict, Verdict.Outcome.VALID);
    assertThat(verdict.faults()).hasSize(steps);
  }

  @ParameterizedTest(name = "{0} nodes")
  @ValueSource(ints = {3, 5})
  void aClusterComesThroughEveryFaultMixed(int nodes) throws IOException {
    int steps = Suite.MIXED.faults().size();

    Verdict verdict =
        Trials.verdictOf(Trials.plan(new Subject.Own(nodes), Suite.MIXED, SEED, steps));

    Trials.assertOutcome(verdict, Verdict.Outcome.VALID);
    assertThat(verdict.faults()).hasSizeGreaterThan(steps);
  }

  /** An absence matters most to a log that shrinks, so {@link WorkloadsTest} has that suite. */
  static List<Suite> plainSuites() {
    return Suite.PLAIN.stream().filter(suite -> !suite.name().equals("absence")).toList();
  }
}
