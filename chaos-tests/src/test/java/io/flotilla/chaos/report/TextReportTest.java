package io.flotilla.chaos.report;

import static io.flotilla.chaos.history.Script.afterFault;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.checker.Checker;
import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextReportTest {
  @TempDir Path folder;

  @Test
  void aVerdictShowsItsWitnessesAndEndsWithTheOutcome() throws IOException {
    assertThat(TextReport.of(check(afterFault(Acks.LEADER).acked(101, 1).endWith(100))).lines())
        .startsWith(
            "Run of workload append, client both, suite kill, acks=1, seed 7, 3 nodes, 1 partition, 11 ms")
        .endsWith(
            "unseen write: 1 case, allowed at acks=1. The log ends before an acknowledged write.",
            "  At 0.007 s, 2 ms after kill on node 2:",
            "    Process 0 sent value 101 to key 0 and got offset 1, but the final log has only 1 record.",
            "",
            "VALID. The cluster kept the promise of acks=1 through 1 fault. It lost 1 write, as that level allows.");
  }

  @Test
  void textFromTheHistoryCannotDriveTheTerminal() throws IOException {
    Script script = afterFault(Acks.ALL).then(new Event.Aborted("one\n\033[2Jtwo")).endWith(100);
    assertThat(TextReport.of(check(script)).lines()).contains("  The run was aborted: one  [2Jtwo");
  }

  @Test
  void oneTableComparesTheAckLevels() throws IOException {
    List<Verdict> verdicts = new ArrayList<>();
    for (Acks acks : Acks.values()) {
      verdicts.add(check(afterFault(acks).acked(101, 1).acked(102, 1).endWith(100, 102)));
    }

    assertThat(TextReport.table(verdicts))
        .isEqualToNormalizingNewlines(
            """
            SUITE  ACKS  SEED  FAULTS  ACKED  UNKNOWN  LOST  REUSED   P50   P99  RECOVERY  VERDICT
            kill   0        7       1      3        0     1       0  1 ms  1 ms      1 ms  VALID
            kill   1        7       1      3        0     1       1  1 ms  1 ms      1 ms  VALID
            kill   all      7       1      3        0     1       1  1 ms  1 ms      1 ms  \
            INVALID: lost write (1), reused offset (1)
            """);
  }

  private Verdict check(Script script) throws IOException {
    return Checker.check(script.write(folder));
  }
}
