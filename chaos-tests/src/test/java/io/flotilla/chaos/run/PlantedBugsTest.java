package io.flotilla.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.checker.Rule;
import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.schedule.Suite;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that the suites can fail: each finds the bug that it is there to find. */
@Tag("chaos")
class PlantedBugsTest {
  private static Verdict verdictOf(Class<?> bug, String suite, int steps) throws IOException {
    return verdictOf(bug, Workload.APPEND, suite, steps);
  }

  private static Verdict verdictOf(Class<?> bug, Workload workload, String suite, int steps)
      throws IOException {
    return verdictOf(bug, workload, ClientChoice.KAFKA, suite, steps);
  }

  private static Verdict verdictOf(
      Class<?> bug, Workload workload, ClientChoice client, String suite, int steps)
      throws IOException {
    Verdict verdict =
        Trials.verdictOf(
            Trials.plan(
                new Subject.Own(3, bug),
                workload,
                client,
                Suite.named(suite).orElseThrow(),
                1,
                steps));
    Trials.assertOutcome(verdict, Verdict.Outcome.INVALID);
    return verdict;
  }

  /**
   * These are the steps that sound nodes pass in {@link ShortPassTest}. Nodes that notice that a
   * majority has lost records keep the partition offline; otherwise the loss itself shows.
   */
  @Test
  void thePowerLossSuiteCatchesANodeThatDoesNotSync() throws IOException {
    Verdict verdict = verdictOf(PlantedBugs.NoSync.class, "power-loss", 4);

    assertThat(verdict.lostWrites() + verdict.count(Rule.SLOW_RECOVERY)).isPositive();
    assertThat(verdict.faults()).anyMatch(fault -> fault.nodes().size() == 3);
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "FLOTILLA"})
  void thePartitionSuiteCatchesAnAcknowledgementBeforeTheCommit(ClientChoice client)
      throws IOException {
    assertThat(
            verdictOf(PlantedBugs.AckBeforeCommit.class, Workload.APPEND, client, "partition", 7)
                .lostWrites())
        .isPositive();
  }

  @Test
  void theRetentionWorkloadCatchesADeletionBeforeItsTime() throws IOException {
    Verdict verdict = verdictOf(PlantedBugs.EverythingIsOld.class, Workload.RETENTION, "pause", 1);

    assertThat(verdict.count(Rule.EARLY_DELETION)).isPositive();
  }

  @Test
  void theCompactionWorkloadCatchesAValueThatOutlivesItsTombstone() throws IOException {
    Verdict verdict =
        verdictOf(PlantedBugs.NothingIsSuperseded.class, Workload.COMPACTION, "pause", 2);

    assertThat(verdict.count(Rule.RETURNED_KEY)).isPositive();
  }

  @Test
  void aGroupWorkloadCatchesACoordinatorThatForgetsOffsets() throws IOException {
    // One kill may miss the coordinator. A whole round of the suite restarts every node.
    Verdict verdict =
        verdictOf(PlantedBugs.OffsetsAreNotLoaded.class, Workload.CLASSIC_GROUP, "kill", 4);

    assertThat(verdict.count(Rule.LOST_COMMIT)).isPositive();
  }

  @Test
  void thePauseSuiteCatchesALackOfDeduplication() throws IOException {
    assertThat(verdictOf(PlantedBugs.NoDeduplication.class, "pause", 10).count(Rule.DUPLICATE))
        .isPositive();
  }
}
