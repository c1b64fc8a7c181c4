package io.flotilla.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.bench.work.Workload;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class PlanTest {
  @Test
  void workloadsRunInTheOrderOfAClustersLifeHoweverTheyAreNamed() {
    Plan plan = CommandLine.populateCommand(new Plan(), "failover", "Tiny", "start", "tiny");

    assertThat(plan.workloads())
        .extracting(Workload::name)
        .containsExactly("start", "tiny", "failover");
  }

  @Test
  void theSidesAlternate() {
    Plan plan = CommandLine.populateCommand(new Plan(), "--sides", "grpc,kafka-sync");

    assertThat(List.of(plan.turnsIn(1), plan.turnsIn(2)))
        .containsExactly(List.of(Side.GRPC, Side.KAFKA_SYNC), List.of(Side.KAFKA_SYNC, Side.GRPC));
  }

  @ParameterizedTest
  @CsvSource({
    "smol, There is no workload 'smol'",
    "--rounds=0, is not a number from 1 up",
    "--sides=pulsar, pulsar"
  })
  void aMistakeIsNamedBeforeAnythingStarts(String word, String message) {
    StringWriter err = new StringWriter();

    assertThat(Bench.run(new PrintWriter(new StringWriter()), new PrintWriter(err), word))
        .isNotZero();
    assertThat(err.toString()).contains(message).doesNotContain("Measuring");
  }
}
