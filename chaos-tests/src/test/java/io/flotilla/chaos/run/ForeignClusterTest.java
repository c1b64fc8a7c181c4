package io.flotilla.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.cluster.ClusterFile;
import io.flotilla.chaos.fault.ProcessFaults;
import io.flotilla.testkit.ProcessCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives nodes that the run did not start, through a file of commands. */
@Tag("chaos")
class ForeignClusterTest {
  @TempDir private Path folder;

  @Test
  void aCommandThatDoesNothingMakesTheRunInconclusiveAndTheClusterIsLeftAsItWas() throws Exception {
    try (ProcessCluster cluster = ProcessCluster.start(folder, 3, Map.of());
        Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrap()))) {
      Path file =
          Files.writeString(
              folder.resolve("cluster.conf"),
              """
              nodes = 1@%s, 2@%s, 3@%s
              failure.timeout.ms = 500
              pause = kill -STOP $(cat node-$NODE/pid)
              resume = kill -CONT $(cat node-$NODE/pid)
              kill = echo $NODE >>spared
              start = true
              """
                  .formatted(cluster.address(1), cluster.address(2), cluster.address(3)));
      Subject subject = new Subject.Foreign(ClusterFile.read(file));

      Verdict paused =
          Trials.verdictOf(Trials.plan(subject, Trials.only(ProcessFaults.LONG_PAUSE), 1, 1));
      Verdict spared =
          Trials.verdictOf(Trials.plan(subject, Trials.only(ProcessFaults.KILL), 1, 1));

      Trials.assertOutcome(paused, Verdict.Outcome.VALID);
      Trials.assertOutcome(spared, Verdict.Outcome.INCONCLUSIVE);
      assertThat(spared.faults()).singleElement().matches(fault -> !fault.seen());
      assertThat(Files.readAllLines(folder.resolve("spared")).stream().map(Integer::valueOf))
          .hasSameElementsAs(spared.faults().get(0).nodes());
      assertThat(admin.listTopics().names().get()).isEmpty();
    }
  }
}
