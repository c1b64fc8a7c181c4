package io.flotilla.chaos.checker;

import static io.flotilla.chaos.history.Script.afterFault;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Script;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterRulesTest extends CheckerFixture {
  private static final Event.Span FIRST = new Event.Span(0, 1000, 11);
  private static final Event.Span SECOND = new Event.Span(1000, 50, 22);

  @Test
  void equalReplicasAreValid() throws IOException {
    assertClean(replicas(FIRST, SECOND));
    assertThat(check(replicas(FIRST, SECOND)).totals().replicasCompared()).isEqualTo(3);
  }

  @Test
  void theWitnessNamesTheFirstSpanInWhichReplicasDiffer() throws IOException {
    assertBreaks(
        replicas(FIRST, new Event.Span(1000, 50, 23)),
        Rule.DIVERGED_REPLICAS,
        "Key 0 has offsets 1000 to 1049 with digest 22 on nodes 1, 2,"
            + " but offsets 1000 to 1049 with digest 23 on node 3.");
  }

  @Test
  void aReplicaThatWasNeverRefilledDiffers() throws IOException {
    assertBreaks(
        replicas(),
        Rule.DIVERGED_REPLICAS,
        "Key 0 has offsets 0 to 999 with digest 11 on nodes 1, 2, but no such records on node 3.");
  }

  @Test
  void aKeyMustServeWithinTheBound() throws IOException {
    assertClean(servingAfter(9));
    assertThat(check(servingAfter(9)).totals().recovery()).contains(Duration.ofMillis(9001));
    assertBreaks(
        servingAfter(10),
        Rule.SLOW_RECOVERY,
        "Key 0 did not serve again within 10.000 s: it took 10.001 s.");
  }

  @Test
  void aKeyThatNeverServesIsInvalidThoughNothingCouldBeRead() throws IOException {
    Script script = afterFault(Acks.ALL).then(new Event.Healed()).waitSeconds(30);
    assertBreaks(
        script.then(new Event.NeverServed(0, "no leader")),
        Rule.SLOW_RECOVERY,
        "Key 0 did not serve again within 10.000 s: no leader");
  }

  @Test
  void aNodeMustNotDieByItself() throws IOException {
    assertBreaks(
        afterFault(Acks.NONE).then(new Event.NodeDied(3, "exit status 1")).endWith(100),
        Rule.NODE_DEATH,
        "Node 3 died: exit status 1");
  }

  @Test
  void aBreachThatTheRunSawItselfFailsAtEveryLevel() throws IOException {
    assertBreaks(
        afterFault(Acks.NONE).then(new Event.Breach("A batch was damaged.")).endWith(100),
        Rule.BREACH,
        "A batch was damaged.");
  }

  private static Script replicas(Event.Span... onThirdNode) {
    return afterFault(Acks.ALL)
        .endWith(100)
        .then(
            new Event.ReplicaLog(1, 0, List.of(FIRST, SECOND)),
            new Event.ReplicaLog(2, 0, List.of(FIRST, SECOND)),
            new Event.ReplicaLog(3, 0, List.of(onThirdNode)));
  }

  private static Script servingAfter(int seconds) {
    return afterFault(Acks.ALL)
        .then(new Event.Healed())
        .waitSeconds(seconds)
        .then(new Event.Serving(0))
        .finalRecords(0, 100)
        .then(new Event.FinalRead(0, true));
  }
}
