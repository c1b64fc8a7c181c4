package io.flotilla.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.schedule.Suite;
import io.flotilla.node.launch.LocalCluster;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("chaos")
@Timeout(value = 6, unit = TimeUnit.MINUTES)
class WorkloadsTest {
  private static final long SEED = Long.getLong("seed", 1);

  /** One round of the faults of some suites. */
  private static Run play(Workload workload, String... suites) throws IOException {
    Suite suite =
        new Suite(
            String.join("+", suites),
            Stream.of(suites)
                .flatMap(name -> Suite.named(name).orElseThrow().faults().stream())
                .toList(),
            false);
    Run run =
        Trials.run(
            Trials.plan(Trials.THREE_NODES, workload, suite, SEED, suite.faults().size()),
            line -> {});
    Trials.assertOutcome(run.verdict(), Verdict.Outcome.VALID);
    return run;
  }

  @ParameterizedTest
  @EnumSource(names = {"RETENTION", "COMPACTION"})
  void aLogThatShrinksComesThroughCrashesAndLongAbsences(Workload workload) throws IOException {
    Run run = play(workload, "kill", "power-loss", "absence");

    assertThat(run.verdict().totals().replicasCompared()).isEqualTo(18);
    if (workload == Workload.COMPACTION) {
      assertThat(run.verdict().totals().ofWorkload())
          .filteredOn(count -> count.name().equals("Replica listings"))
          .singleElement()
          .matches(count -> count.number() > 0);
    }
    assertThat(new LocalCluster(run.folder()).nodes())
        .as("a node fell so far behind that it had to copy segments of a partition")
        .anySatisfy(
            node ->
                assertThat(node.logFile())
                    .content()
                    .containsPattern("-\\d+ has taken another replica's base"));
  }

  @ParameterizedTest
  @EnumSource(names = {"CLASSIC_GROUP", "CONSUMER_GROUP"})
  void aGroupComesThroughCrashesOfNodesAndMembers(Workload workload) throws IOException {
    play(workload, "kill", "power-loss");
  }
}
