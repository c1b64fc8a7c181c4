package io.flotilla.chaos.checker;

import static io.flotilla.chaos.checker.Verdict.Outcome.INVALID;
import static io.flotilla.chaos.checker.Verdict.Outcome.VALID;
import static io.flotilla.chaos.history.Script.afterFault;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Script;
import io.flotilla.chaos.history.SimulatedRun;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteRulesTest extends CheckerFixture {
  @ParameterizedTest
  @EnumSource
  void writesThatAreAllReadAreValid(Acks acks) throws IOException {
    assertClean(afterFault(acks).acked(101, 1).poll(0, 100, 101).endWith(100, 101));
  }

  @Test
  void aSendOfUnknownOutcomeMayBeReadOrNot() throws IOException {
    Script script = afterFault(Acks.ALL).send(101).send(102).send(103).send(104);
    script.then(new Event.SendInfo(101, "timed out"), new Event.SendInfo(102, "timed out"));
    assertClean(script.endWith(100, 102, 104));
    assertThat(check(script).totals().unknown()).isEqualTo(4);
  }

  @Test
  void aWriteWhoseOffsetWentToAnotherIsLost() throws IOException {
    Verdict verdict = check(afterFault(Acks.ALL).acked(101, 1).acked(102, 1).endWith(100, 102));

    assertFinds(verdict, INVALID, Rule.LOST_WRITE, Rule.REUSED_OFFSET);
    assertThat(verdict.anomalies().get(0).witnesses())
        .containsExactly(
            new Anomaly.Witness(
                7000,
                "Process 0 sent value 101 to key 0 and got offset 1, but value 102 was read there."));
  }

  @Test
  void aWriteBeyondTheEndOfTheFinalLogIsUnseen() throws IOException {
    assertBreaks(
        afterFault(Acks.ALL).acked(101, 1).endWith(100),
        Rule.UNSEEN_WRITE,
        "Process 0 sent value 101 to key 0 and got offset 1, but the final log has only 1 record.");
  }

  @Test
  void aWriteInAHoleOfTheFinalReadIsLost() throws IOException {
    Script script = afterFault(Acks.ALL).acked(101, 1).acked(102, 2).heal();
    script.finalRecords(0, 100).finalRecords(2, 102).then(new Event.FinalRead(0, true));
    assertFinds(check(script), INVALID, Rule.LOST_WRITE, Rule.SKIPPED_POLL);
  }

  @Test
  void acksOneMayLoseWritesAndReuseTheirOffsets() throws IOException {
    Verdict verdict =
        check(afterFault(Acks.LEADER).acked(101, 1).acked(102, 2).acked(103, 1).endWith(100, 103));

    assertFinds(verdict, VALID, Rule.LOST_WRITE, Rule.UNSEEN_WRITE, Rule.REUSED_OFFSET);
    assertThat(verdict.lostWrites()).isEqualTo(2);
    assertThat(verdict.count(Rule.REUSED_OFFSET)).isOne();
  }

  @Test
  void acksZeroMayLoseWrites() throws IOException {
    Verdict verdict = check(afterFault(Acks.NONE).acked(101, 1).acked(102, 2).endWith(100, 102));

    assertFinds(verdict, VALID, Rule.LOST_WRITE);
    assertThat(verdict.lostWrites()).isOne();
  }

  @Test
  void aWriteThatIsReadAtAnotherOffsetIsMisplaced() throws IOException {
    assertBreaks(
        afterFault(Acks.LEADER).acked(101, 5).endWith(100, 101),
        Rule.MISPLACED_WRITE,
        "Process 0 sent value 101 to key 0 and got offset 5, but it was read at offset 1.");
  }

  @ParameterizedTest
  @EnumSource
  void aRefusedWriteMustNotBeReadEvenBeforeTheRefusal(Acks acks) throws IOException {
    Event refusal = new Event.SendFail(101, "NOT_ENOUGH_REPLICAS");
    assertClean(afterFault(acks).send(101).then(refusal).endWith(100));
    assertBreaks(
        afterFault(acks).send(101).poll(1, 101).then(refusal).endWith(100, 101),
        Rule.FAILED_WRITE_READ,
        "Process 0 sent value 101 to key 0 and got a refusal, but it was read at offset 1.");
  }

  @Test
  void sendsInFlightTogetherMustKeepTheirOrder() throws IOException {
    Script script = afterFault(Acks.LEADER).send(102).send(101);
    assertBreaks(
        script.then(new Event.SendOk(101, 1), new Event.SendOk(102, 2)).endWith(100, 101, 102),
        Rule.REORDERED_SENDS,
        "Process 0 sent value 102 and then 101 to key 0, but they are at offsets 2 and 1.");
  }

  @Test
  void acksZeroPromisesNoOrder() throws IOException {
    Script script = afterFault(Acks.NONE).acked(101, 2).acked(102, 1).endWith(100, 102, 101);
    assertFinds(check(script), VALID, Rule.REORDERED_SENDS);
  }

  @Test
  void anotherProcessOrASendThatTimedOutMayBeOvertaken() throws IOException {
    Script script = afterFault(Acks.ALL).send(101).then(new Event.SendInfo(101, "timed out"));
    script.then(new Event.Send(9, 0, 102)).acked(103, 1).then(new Event.SendOk(102, 2));
    assertClean(script.endWith(100, 103, 102, 101));
  }

  @Test
  void wildValuesAndOffsetsAreJudgedLikeAnyOthers() throws IOException {
    Script script = afterFault(Acks.ALL).acked(Long.MIN_VALUE, 1).acked(-1, 1L << 60);
    Verdict verdict =
        check(script.acked(Long.MAX_VALUE, 2).endWith(100, Long.MIN_VALUE, Long.MAX_VALUE));

    assertFinds(verdict, INVALID, Rule.UNSEEN_WRITE);
    assertThat(verdict.lostWrites()).isOne();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void everyLossInALongRunIsCountedWithFewWitnesses(long seed) throws IOException {
    Path history = folder.resolve("long.jsonl");
    long lost = SimulatedRun.write(history, Acks.ALL, seed, 60_000, 0.1);

    Verdict verdict = Checker.check(history);

    assertFinds(verdict, INVALID, Rule.LOST_WRITE, Rule.REUSED_OFFSET);
    assertThat(verdict.lostWrites()).isEqualTo(lost).isGreaterThan(100);
    assertThat(verdict.anomalies().get(0).witnesses())
        .hasSize(Findings.MAX_WITNESSES)
        .allMatch(witness -> witness.timeMicros() <= verdict.faults().get(0).stopMicros());
    assertThat(verdict.anomalies().get(0).timesMicros())
        .anyMatch(time -> time > verdict.faults().get(2).startMicros());
  }

  @Test
  void aLongRunWithoutLossesIsValid() throws IOException {
    Path history = folder.resolve("long.jsonl");
    SimulatedRun.write(history, Acks.ALL, 1, 60_000, 0);

    Verdict verdict = Checker.check(history);

    assertFinds(verdict, VALID);
    assertThat(verdict.totals().sent()).isEqualTo(60_000);
  }
}
