package io.flotilla.chaos.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Script;
import io.flotilla.chaos.history.Workload;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupRulesTest extends CheckerFixture {
  private static final int FIRST = 4;
  private static final int SECOND = 5;

  /** Of three records, the first member gets two, commits each, and is killed. */
  private static Script firstMember() {
    Script script = new Script(Workload.CLASSIC_GROUP).acked(100, 0).acked(101, 1).acked(102, 2);
    script.then(owns(FIRST, 1)).pollBy(FIRST, Event.Run.of(0, 0, 100, 101));
    return script
        .then(commit(FIRST, 1), new Event.CommitOk(FIRST))
        .then(commit(FIRST, 2), new Event.CommitOk(FIRST))
        .then(new Event.MemberEnded(FIRST, true))
        .fault(1, "kill");
  }

  private static Event owns(int process, int generation) {
    return new Event.Owns(process, generation, List.of(0));
  }

  private static Event commit(int process, long offset) {
    return new Event.Commit(process, List.of(new Event.Position(0, offset)));
  }

  private static Script fetch(Script script, long offset) {
    return script.then(
        new Event.FetchOffsets(SECOND, List.of(0)), new Event.FetchedOffset(SECOND, 0, offset));
  }

  /** The second member gets the last record, and commits it. */
  private static Script end(Script script) {
    script.then(owns(SECOND, 2)).pollBy(SECOND, Event.Run.of(0, 2, 102));
    return endAtThree(script);
  }

  private static Script endAtThree(Script script) {
    return fetch(script.then(commit(SECOND, 3), new Event.CommitOk(SECOND)), 3)
        .endWith(100, 101, 102);
  }

  @Test
  void aMemberResumesWhereTheLastOneCommitted() throws IOException {
    assertClean(end(fetch(firstMember(), 2)));
  }

  @ParameterizedTest(name = "back to {0}")
  @CsvSource({"0", "1"})
  void aCommitIsNeitherLostNorRewound(long offset) throws IOException {
    assertBreaks(
        end(fetch(firstMember(), offset)),
        Rule.LOST_COMMIT,
        "Process 5 found the group at offset %s of key 0, but process 4 had since committed offset 2."
            .formatted(offset));
  }

  @Test
  void aFetchMayMissACommitThatEndsDuringIt() throws IOException {
    Script script =
        firstMember()
            .then(new Event.FetchOffsets(SECOND, List.of(0)))
            .then(commit(FIRST, 3), new Event.CommitOk(FIRST))
            .then(new Event.FetchedOffset(SECOND, 0, 2));

    assertClean(end(script));
  }

  @Test
  void aCommitOfUnknownOutcomeMayTakeEffectLate() throws IOException {
    Script script =
        firstMember()
            .then(commit(FIRST, 1), new Event.CommitInfo(FIRST, "timeout"))
            .then(commit(FIRST, 2), new Event.CommitOk(FIRST));

    assertClean(end(fetch(script, 1)));
  }

  @Test
  void aCommitThatWasRefusedNeverTakesEffect() throws IOException {
    Script script = firstMember().then(commit(FIRST, 3), new Event.CommitFail(FIRST, "fenced"));

    assertBreaks(
        end(fetch(script, 3)),
        Rule.PHANTOM_COMMIT,
        "Process 5 found the group at offset 3 of key 0, but no process had committed that.");
  }

  @Test
  void theGroupHasNoOffsetThatNobodyCommitted() throws IOException {
    assertBreaks(
        end(fetch(firstMember(), 3)),
        Rule.PHANTOM_COMMIT,
        "Process 5 found the group at offset 3 of key 0, but no process had committed that.");
  }

  @Test
  void everyRecordReachesAMemberAndNoOtherConsumerCounts() throws IOException {
    assertBreaks(
        endAtThree(firstMember().poll(2, 102)),
        Rule.UNPROCESSED_RECORD,
        "The group is at offset 3 of key 0, but no member got value 102 at offset 2.");
  }

  @Test
  void aKeyHasOneOwnerInAGeneration() throws IOException {
    assertClean(end(firstMember().then(owns(FIRST, 1))));
    assertBreaks(
        end(firstMember().then(owns(SECOND, 1))),
        Rule.TWO_OWNERS,
        "In generation 1, key 0 belonged to members 4, 5.");
  }

  @Test
  void aGroupThatDidNothingProvesNothing() throws IOException {
    Verdict verdict =
        check(new Script(Workload.CONSUMER_GROUP).acked(100, 0).fault(1, "kill").endWith(100));

    assertFinds(verdict, Verdict.Outcome.INCONCLUSIVE);
    assertThat(verdict.doubts())
        .containsExactly(
            "Nothing shows that the group reached the end of key 0.",
            "No commit was acknowledged.",
            "No member was killed.");
  }

  @Test
  void aHistoryMustBeginWhatItEnds() {
    assertThatThrownBy(() -> check(firstMember().then(new Event.CommitOk(SECOND))))
        .hasMessageEndingWith("process 5 has no commit in flight.");
    assertThatThrownBy(() -> check(firstMember().then(commit(FIRST, 1), commit(FIRST, 2))))
        .hasMessageEndingWith("process 4 is committing already.");
    assertThatThrownBy(() -> check(firstMember().then(new Event.FetchedOffset(SECOND, 0, 2))))
        .hasMessageEndingWith("process 5 has not asked for the offset of key 0.");
  }
}
