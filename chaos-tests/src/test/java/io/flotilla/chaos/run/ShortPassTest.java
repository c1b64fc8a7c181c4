package io.flotilla.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.checker.Rule;
import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.fault.MachineFaults;
import io.flotilla.chaos.schedule.Suite;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The part of the chaos tests that every build runs. */
class ShortPassTest {
  @AfterEach
  void noNodeIsLeft() {
    assertThat(Trials.nodeProcesses()).isEmpty();
  }

  @Test
  void killsAndRestartsLoseNothing() throws IOException {
    Suite suite = Suite.named("kill").orElseThrow();

    Verdict verdict = Trials.verdictOf(Trials.plan(Trials.THREE_NODES, suite, 1, 4));

    Trials.assertOutcome(verdict, Verdict.Outcome.VALID);
    assertThat(verdict.faults()).hasSize(4);
    assertThat(verdict.totals().replicasCompared()).isEqualTo(3 * verdict.header().partitions());
  }

  @Test
  void powerLossLosesNothingThatWasAcknowledgedEvenOnAllNodesAtOnce() throws IOException {
    Suite suite = Suite.named("power-loss").orElseThrow();

    Verdict verdict = Trials.verdictOf(Trials.plan(Trials.THREE_NODES, suite, 1, 4));

    Trials.assertOutcome(verdict, Verdict.Outcome.VALID);
    assertThat(verdict.faults())
        .anyMatch(
            fault ->
                fault.nodes().size() == 3
                    && fault.evidence().matches(".* had [1-9]\\d* unsynced.*"));
  }

  @Test
  @Tag("chaos")
  void aNodeThatExitsUnaskedIsAnAnomaly() throws IOException {
    Plan plan = Trials.plan(Trials.THREE_NODES, Trials.only(MachineFaults.CLOCK_JUMP), 1, 1);

    Verdict verdict =
        Trials.verdictOf(
            plan,
            line -> {
              if (line.startsWith(MachineFaults.CLOCK_JUMP.name())) {
                ProcessHandle node = Trials.nodeProcesses().get(0);
                node.destroyForcibly();
                node.onExit().join();
              }
            });

    Trials.assertOutcome(verdict, Verdict.Outcome.INVALID);
    assertThat(verdict.count(Rule.NODE_DEATH)).isEqualTo(1);
  }
}
