package io.flotilla.chaos.checker;

import static io.flotilla.chaos.checker.Verdict.Outcome.INVALID;
import static io.flotilla.chaos.history.Script.CONSUMER;
import static io.flotilla.chaos.history.Script.afterFault;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Header;
import io.flotilla.chaos.history.Script;
import io.flotilla.chaos.history.Workload;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReadRulesTest extends CheckerFixture {
  @ParameterizedTest
  @EnumSource
  void twoValuesReadAtOneOffsetFailAtEveryLevel(Acks acks) throws IOException {
    assertBreaks(
        afterFault(acks).send(101).send(102).poll(1, 101).endWith(100, 102),
        Rule.CONFLICTING_READS,
        "The final read found value 102 at offset 1 of key 0, but value 101 had been read there.");
  }

  @Test
  void aWriteThatWasPolledAndThenReplacedIsLostToo() throws IOException {
    Script script = afterFault(Acks.LEADER).acked(101, 1).poll(1, 101).acked(102, 1);
    assertFinds(
        check(script.endWith(100, 102)),
        INVALID,
        Rule.LOST_WRITE,
        Rule.REUSED_OFFSET,
        Rule.CONFLICTING_READS);
  }

  @ParameterizedTest
  @EnumSource
  void aRetryThatIsAppendedAgainIsOneDuplicateHoweverOftenItIsRead(Acks acks) throws IOException {
    assertBreaks(
        afterFault(acks).acked(101, 2).poll(0, 100, 101, 101).endWith(100, 101, 101),
        Rule.DUPLICATE,
        "Process 1 found value 101 at offset 2 of key 0, but it had been read at offset 1.");
  }

  @ParameterizedTest
  @EnumSource
  void aPolledRecordMustStayAtEveryLevel(Acks acks) throws IOException {
    assertBreaks(
        afterFault(acks).send(101).poll(0, 100, 101).endWith(100),
        Rule.VANISHED_RECORD,
        "Value 101 was polled at offset 1 of key 0, but the final log has only 1 record.");
  }

  @Test
  void aPollDoesNotExcuseAWriteThatTheFinalLogLacks() throws IOException {
    Script script = afterFault(Acks.ALL).acked(101, 1).poll(0, 100, 101).endWith(100);
    assertFinds(check(script), INVALID, Rule.UNSEEN_WRITE, Rule.VANISHED_RECORD);
  }

  @Test
  void aSendThatLandsAfterTheFinalReadHasNotVanished() throws IOException {
    assertClean(afterFault(Acks.ALL).send(101).endWith(100).poll(0, 100, 101));
  }

  @Test
  void aValueThatNobodySentIsAPhantom() throws IOException {
    assertBreaks(
        afterFault(Acks.NONE).endWith(100, 666),
        Rule.PHANTOM_READ,
        "The final read found value 666 at offset 1 of key 0, but no process had sent it to that key.");
  }

  @Test
  void soIsAValueThatWasSentToAnotherKey() throws IOException {
    Script script =
        new Script(
            new Header(Workload.APPEND, ClientChoice.BOTH, "kill", 7, Acks.ALL, 3, 2, 10_000));
    script.then(new Event.Send(0, 1, 100)).poll(0, 100);
    assertFinds(check(script), INVALID, Rule.PHANTOM_READ);
  }

  @Test
  void aPollMustNotSkip() throws IOException {
    assertBreaks(
        threeWrites().poll(0, 100).poll(2, 102).endWith(100, 101, 102),
        Rule.SKIPPED_POLL,
        "Process 1 was due at offset 1 of key 0, but its poll went on at offset 2.");
  }

  @Test
  void norSkipWithinItself() throws IOException {
    Script script =
        threeWrites().pollBy(CONSUMER, Event.Run.of(0, 0, 100), Event.Run.of(0, 2, 102));
    assertFinds(check(script.endWith(100, 101, 102)), INVALID, Rule.SKIPPED_POLL);
  }

  @Test
  void norStartAfterThePlaceOfASeek() throws IOException {
    Script script = threeWrites().then(new Event.Seek(CONSUMER, 0, 0)).poll(1, 101);
    assertFinds(check(script.endWith(100, 101, 102)), INVALID, Rule.SKIPPED_POLL);
  }

  @Test
  void aPollMustNotGoBack() throws IOException {
    assertBreaks(
        threeWrites().poll(0, 100, 101).poll(1, 101).endWith(100, 101, 102),
        Rule.BACKWARD_POLL,
        "Process 1 was due at offset 2 of key 0, but its poll went on at offset 1.");
  }

  @Test
  void aSeekOrAnAssignmentMovesAConsumerAndOthersDoNot() throws IOException {
    Script script = threeWrites().poll(0, 100).pollBy(9, Event.Run.of(0, 2, 102)).poll(1, 101);
    script.then(new Event.Seek(CONSUMER, 0, 0)).poll(0, 100);
    script.then(new Event.Assign(CONSUMER, List.of(0))).poll(2, 102).poll(0);
    assertClean(script.endWith(100, 101, 102));
  }

  @Test
  void theFinalReadMayStartAgain() throws IOException {
    Script script = threeWrites().heal().finalRecords(0, 100, 101);
    script.then(new Event.FinalRead(0, false)).finalRecords(0, 100, 101, 102);
    assertClean(script.then(new Event.FinalRead(0, true)));
    assertThat(check(script).totals().finalRecords()).isEqualTo(3);
  }

  private static Script threeWrites() {
    return afterFault(Acks.ALL).acked(101, 1).acked(102, 2);
  }
}
