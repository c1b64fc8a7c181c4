package io.flotilla.chaos.checker;

import static io.flotilla.chaos.checker.Verdict.Outcome.INCONCLUSIVE;
import static io.flotilla.chaos.checker.Verdict.Outcome.INVALID;
import static io.flotilla.chaos.history.Script.afterFault;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Script;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DoubtsTest extends CheckerFixture {
  private static final Event PAUSE = new Event.FaultStart(2, "pause", List.of(1, 3));
  private static final Event PAUSE_SEEN = new Event.FaultEffect(2, true, "no answer");

  static Stream<Arguments> runsThatProveTooLittle() {
    Event complete = new Event.FinalRead(0, true);
    return Stream.of(
        arguments(new Script(Acks.ALL).acked(100, 0).endWith(100), "No fault was injected."),
        arguments(
            twoWrites().then(PAUSE).endWith(100, 101),
            "No effect was seen of pause on nodes 1, 3 at 0.008 s: no evidence was recorded"),
        arguments(
            twoWrites()
                .then(PAUSE, new Event.FaultEffect(2, false, "it answered"))
                .endWith(100, 101),
            "No effect was seen of pause on nodes 1, 3 at 0.008 s: it answered"),
        arguments(
            new Script(Acks.ALL).fault(1, "kill").acked(100, 0).endWith(100),
            "No write was acknowledged from 0.000 s until kill on node 2 at 0.001 s."),
        arguments(
            afterFault(Acks.ALL).then(PAUSE, PAUSE_SEEN).acked(101, 1).endWith(100, 101),
            "No write was acknowledged from 0.005 s until pause on nodes 1, 3 at 0.006 s."),
        arguments(twoWrites().heal(), "There is no complete final read of key 0."),
        arguments(
            twoWrites().heal().finalRecords(0, 100).then(new Event.FinalRead(0, false)),
            "There is no complete final read of key 0."),
        arguments(
            afterFault(Acks.ALL).endWith(100).acked(101, 1),
            "The final read began too early to cover 1 write."),
        arguments(
            twoWrites().finalRecords(0, 100, 101).then(complete), "The faults were never healed."),
        arguments(
            twoWrites().then(new Event.Healed()).finalRecords(0, 100, 101).then(complete),
            "Nothing shows that key 0 served again."),
        arguments(
            twoWrites().endWith(100, 101).then(new Event.Aborted("interrupted")),
            "The run was aborted: interrupted"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource
  void runsThatProveTooLittle(Script script, String doubt) throws IOException {
    Verdict verdict = check(script);
    assertFinds(verdict, INCONCLUSIVE);
    assertThat(verdict.doubts()).containsExactly(doubt);
  }

  @Test
  void faultsWithWritesBetweenThemOrThatOverlapAreConclusive() throws IOException {
    assertClean(
        twoWrites().then(PAUSE, PAUSE_SEEN).fault(3, "kill").fault(4, "kill").endWith(100, 101));
  }

  @Test
  void atAcksZeroOnlyAWriteThatIsReadShowsThatTheClusterServed() throws IOException {
    Script script = afterFault(Acks.NONE).acked(101, 1).fault(2, "kill").endWith(100);
    assertFinds(check(script), INCONCLUSIVE, Rule.LOST_WRITE);
  }

  @Test
  void aProvenLossOutweighsAMissingFinalRead() throws IOException {
    Script script = twoWrites().acked(102, 1).poll(0, 100, 102);
    assertFinds(check(script), INVALID, Rule.LOST_WRITE, Rule.REUSED_OFFSET);
  }

  static Stream<Arguments> eventsThatCannotBe() {
    return Stream.of(
        arguments(new Event.Send(0, 0, 100), "value 100 is sent a second time"),
        arguments(new Event.Send(0, 1, 101), "there is no key 1 in a run of 1 partition"),
        arguments(new Event.SendOk(100, 0), "no send of value 100 is in flight"),
        arguments(new Event.SendInfo(999, "timed out"), "no send of value 999 is in flight"),
        arguments(new Event.PollOk(1, List.of()), "process 1 has no poll in flight"),
        arguments(
            new Event.FinalRecords(Event.Run.of(0, -1, 100)), "no records can start at offset -1"),
        arguments(new Event.FaultStart(1, "kill", List.of()), "fault 1 starts a second time"),
        arguments(new Event.FaultStop(2), "fault 2 has not started"),
        arguments(new Event.Serving(0), "recovery is reported before the final healing"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource
  void eventsThatCannotBe(Event event, String problem) {
    assertThatThrownBy(() -> check(afterFault(Acks.ALL).then(event)))
        .hasMessageEndingWith(", line 7: " + problem + ".");
  }

  private static Script twoWrites() {
    return afterFault(Acks.ALL).acked(101, 1);
  }
}
