package io.flotilla.chaos.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Script;
import io.flotilla.chaos.history.Workload;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RetentionRulesTest extends CheckerFixture {
  private static final int SURVEYOR = 2;

  /** Keeps 5 s or 300 bytes, of records of 100. Value 100 + N is at offset N, for N up to 5. */
  private static Script sixRecords() {
    Script script = new Script(Workload.RETENTION).then(new Event.Retention(0, 5000, 300, 100));
    for (int offset = 0; offset < 6; offset++) {
      script.acked(100 + offset, offset);
    }
    return script.fault(1, "kill");
  }

  /** Offsets 0 to 2 go by size, 3 on request, and 4 by age. */
  private static Script everyCause() {
    return sixRecords()
        .then(bounds(3, 6), new Event.Delete(SURVEYOR, 0, 4), new Event.DeleteOk(SURVEYOR, 0, 4))
        .then(new Event.OutOfRange(SURVEYOR, 0, 3))
        .waitSeconds(5)
        .then(bounds(5, 6));
  }

  private static Event bounds(long start, long end) {
    return new Event.Bounds(SURVEYOR, 0, start, end);
  }

  private static Script endFrom(Script script, long start, long... values) {
    return script
        .heal()
        .then(new Event.FinalBounds(0, start, 6))
        .finalRecords(6 - values.length, values)
        .then(new Event.FinalRead(0, true));
  }

  private static Script end(Script script) {
    return endFrom(script.waitSeconds(5), 5, 105).then(bounds(6, 6));
  }

  @Test
  void recordsMayGoBySizeOnRequestAndByAge() throws IOException {
    assertClean(end(everyCause()));
    assertThat(check(end(everyCause())).totals().ofWorkload())
        .containsExactly(
            new Totals.Count("Deleted on request", 1),
            new Totals.Count("Deleted by age", 1),
            new Totals.Count("Deleted by size", 3),
            new Totals.Count("Reads refused", 1));
  }

  @Test
  void aRunThatDeletedNothingProvesNothing() throws IOException {
    Verdict verdict = check(sixRecords().endWith(100, 101, 102, 103, 104, 105));

    assertFinds(verdict, Verdict.Outcome.INCONCLUSIVE);
    assertThat(verdict.doubts())
        .containsExactly(
            "Nothing was deleted on request before the healing.",
            "Nothing was deleted by age before the healing.",
            "Nothing was deleted by size before the healing.",
            "No read below the start was refused.",
            "Nothing shows that key 0 expired in full after the last write.");
  }

  @Test
  void aRecordMustNotGoWhileItIsYoungAndWithinTheSize() throws IOException {
    assertBreaks(
        end(sixRecords().waitSeconds(4).then(bounds(4, 6), new Event.Delete(SURVEYOR, 0, 4))),
        Rule.EARLY_DELETION,
        "Value 103 at offset 3 of key 0 was gone unasked at an age of 4.009 s,"
            + " with at most 200 bytes after it.");
  }

  @Test
  void aRequestDeletesNothingAtItsOwnOffset() throws IOException {
    Script script = sixRecords().then(new Event.Delete(SURVEYOR, 0, 4), bounds(5, 6));

    assertThat(check(end(script)).count(Rule.EARLY_DELETION)).isOne();
  }

  @Test
  void aClockThatJumpedExcusesOnlyTheRecordsThatItCouldHaveSeen() throws IOException {
    Script script = sixRecords().fault(2, Event.FaultStart.CLOCK_JUMP).acked(106, 6);

    assertFinds(check(script.then(bounds(6, 7))), Verdict.Outcome.INCONCLUSIVE);
    assertThat(check(script.then(bounds(7, 7))).count(Rule.EARLY_DELETION)).isOne();
  }

  @Test
  void theStartNeverMovesBack() throws IOException {
    assertBreaks(
        end(everyCause().then(bounds(4, 6))),
        Rule.FALLEN_START,
        "Process 2 got the start offset 4 of key 0, but the start had been 5.");
  }

  @Test
  void anAcknowledgedDeletionHolds() throws IOException {
    Script script =
        sixRecords().then(new Event.Delete(SURVEYOR, 0, 2), new Event.DeleteOk(SURVEYOR, 0, 2));

    assertBreaks(
        end(script.then(bounds(0, 6))),
        Rule.FALLEN_START,
        "Process 2 got the start offset 0 of key 0, but it had deleted all before offset 2.");
  }

  @Test
  void aReadAtTheStartIsNotRefused() throws IOException {
    assertBreaks(
        end(everyCause().then(new Event.OutOfRange(SURVEYOR, 0, 5), bounds(5, 6))),
        Rule.FALLEN_START,
        "Process 2 got the start offset 5 of key 0, but it had been refused offset 5.");
  }

  @Test
  void aReadBelowTheStartIsRefusedToWhoeverKnowsIt() throws IOException {
    assertClean(end(everyCause().poll(4, 104)));
    assertBreaks(
        end(everyCause().pollBy(SURVEYOR, Event.Run.of(0, 4, 104))),
        Rule.DELETED_READ,
        "Process 2 got the record at offset 4 of key 0, but the start had been 5.");
  }

  @Test
  void aLogThatHasExpiredKeepsItsEnd() throws IOException {
    assertBreaks(
        end(everyCause()).then(bounds(6, 0)),
        Rule.FALLEN_END,
        "Process 2 got the end offset 0 of key 0, but the end had been 6.");
  }

  @Test
  void theEndCoversTheWritesThatWereAcknowledgedBeforeTheQuestion() throws IOException {
    assertBreaks(
        end(sixRecords().then(bounds(0, 5), bounds(0, 5))),
        Rule.FALLEN_END,
        "Process 2 got the end offset 5 of key 0, but a write had been acknowledged at offset 5.");
  }

  @Test
  void aWriteAtOrAboveTheStartMustBeThereUnchanged() throws IOException {
    assertFinds(
        check(endFrom(sixRecords(), 3, 104, 105)),
        Verdict.Outcome.INVALID,
        Rule.LOST_WRITE,
        Rule.SKIPPED_POLL);
    assertThat(check(endFrom(sixRecords(), 3, 103, 999, 105)).count(Rule.LOST_WRITE)).isOne();
  }

  @Test
  void aConsumerMustNotBeMovedOnSilently() throws IOException {
    assertBreaks(
        end(everyCause().poll(0, 100).poll(5, 105)),
        Rule.SKIPPED_POLL,
        "Process 1 was due at offset 1 of key 0, but its poll went on at offset 5.");
  }

  @Test
  void aHistoryMustGiveThePolicyFirst() {
    assertThatThrownBy(() -> check(new Script(Workload.RETENTION).send(1)))
        .hasMessageEndingWith("line 2: the retention of key 0 has not been given.");
  }
}
