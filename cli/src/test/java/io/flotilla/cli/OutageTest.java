package io.flotilla.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What the commands say while nodes go down. */
class OutageTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Test
  void statusNamesWhatIsMissingAndProduceCountsWhatItCouldNotWrite() throws IOException {
    try (Nodes nodes = new Nodes()) {
      nodes.run("topic create strict --set min.insync.replicas=3");
      nodes.produce("usual", "a");
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> assertThat(nodes.run("cluster status").rows()).contains("STATUS healthy"));

      nodes.halt(1);
      awaitStatus(
          nodes,
          "Node 1 (" + nodes.layout().grpcAddress(1) + ") is down",
          "in sync for acks=all: strict-0",
          "out of sync: usual-0");
      nodes.produce(
          "usual -b " + nodes.layout().grpcAddress(1) + "," + nodes.layout().grpcAddress(2), "b");
      nodes
          .command()
          .reading("a\nb\n")
          .start("produce strict --timeout 1s")
          .failsSaying("2 of 2 records were not acknowledged");

      nodes.halt(2);
      awaitStatus(nodes, "no majority: node 3 reaches 1 of the 3", "Node 2", "without a leader");
      assertThat(nodes.run("topic describe usual").rows()).anyMatch(row -> row.startsWith("0 - "));
      nodes.start("topic create late --timeout 500ms").failsSaying("cluster status");

      nodes.halt(3);
      nodes.start("cluster status").failsSaying("No cluster is running", "local up");
    }
  }

  private static void awaitStatus(Nodes nodes, String... words) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(nodes.start("cluster status").failsSaying("unhealthy").out())
                    .contains(words));
  }
}
