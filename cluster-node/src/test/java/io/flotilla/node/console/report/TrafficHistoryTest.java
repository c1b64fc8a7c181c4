package io.flotilla.node.console.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.Distribution;
import io.flotilla.node.console.report.TrafficHistory.NodeRates;
import io.flotilla.node.console.report.TrafficHistory.Reading;
import io.flotilla.node.console.report.TrafficHistory.Sample;
import io.flotilla.node.traffic.TrafficTotals;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrafficHistoryTest {
  private static final long RUN = 1;
  private static final Map<Integer, Reading> BEFORE =
      Map.of(1, reading(RUN, 1, 100), 2, reading(RUN, 0, 100));

  @Test
  void eachNodesRateIsOverTheTimeSinceItLastAnswered() {
    Sample sample = sampleOf(Map.of(1, reading(RUN, 2, 110), 2, reading(RUN, 2, 140)), 2);

    assertThat(sample).extracting("total.recordsIn").isEqualTo(30.0);
  }

  @Test
  void aLiveNodeThatIsLateLeavesAGapAndADeadOneDoesNot() {
    Map<Integer, Reading> onlyOne = Map.of(1, reading(RUN, 2, 110));

    assertThat(sampleOf(onlyOne, 2).total()).isNull();
    assertThat(sampleOf(onlyOne, 1)).extracting("total.recordsIn").isEqualTo(10.0);
  }

  @Test
  void theCountersOfARestartedNodeAreNotComparedWithItsOldOnes() {
    Sample sample = sampleOf(Map.of(1, reading(RUN, 2, 110), 2, reading(RUN + 1, 2, 0)), 2);

    assertThat(sample.nodes()).map(NodeRates::node).containsExactly(1);
  }

  private static Sample sampleOf(Map<Integer, Reading> now, int liveNodes) {
    return TrafficHistory.sampleOf(0, BEFORE, now, liveNodes);
  }

  private static Reading reading(long run, int seconds, long recordsIn) {
    return new Reading(
        run,
        Duration.ofSeconds(seconds).toNanos(),
        new TrafficTotals(recordsIn, 0, 0, 0),
        new Distribution(List.of(), List.of(0L), 0));
  }
}
