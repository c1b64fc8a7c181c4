package io.flotilla.chaos.checker;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Script;
import io.flotilla.chaos.history.Workload;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CompactionRulesTest extends CheckerFixture {
  private static final long KEPT = 7;
  private static final long DELETED = 8;

  /**
   * Value 100 + N is at offset N: two values of one key, and a value and a tombstone of another.
   */
  private static Script fourWrites() {
    Script script = new Script(Workload.COMPACTION).then(new Event.Compaction(1000));
    write(script, 0, KEPT, false);
    write(script, 1, DELETED, false);
    write(script, 2, KEPT, false);
    write(script, 3, DELETED, true);
    return script.fault(1, "kill");
  }

  private static Script write(Script script, long offset, long recordKey, boolean tombstone) {
    long value = 100 + offset;
    return script
        .send(value)
        .then(new Event.Keyed(value, recordKey, tombstone), new Event.SendOk(value, offset));
  }

  /** The tombstone has had its time, and node 1 has compacted all that it can. */
  private static Script compacted() {
    return fourWrites().waitSeconds(1).then(replica(1, 4, 2));
  }

  private static Event replica(int node, long end, long... offsets) {
    List<Event.Run> runs =
        LongStream.of(offsets).mapToObj(offset -> Event.Run.of(0, offset, 100 + offset)).toList();
    return new Event.ReplicaRecords(node, 0, end, runs);
  }

  private static Script end(Script script, long... offsets) {
    script.waitSeconds(1).heal().then(new Event.FinalBounds(0, 0, 4));
    LongStream.of(offsets).forEach(offset -> script.finalRecords(offset, 100 + offset));
    return script.then(new Event.FinalRead(0, true));
  }

  @Test
  void replicasMayBeAtAnyStageOfCompactionOrBehind() throws IOException {
    Script script =
        compacted().then(replica(2, 4, 0, 1, 2, 3), replica(2, 4, 2, 3), replica(3, 2, 0, 1));

    assertClean(end(script, 2));
    assertThat(check(script).totals().ofWorkload())
        .containsExactly(
            new Totals.Count("Compacted away", 2),
            new Totals.Count("Tombstones expired", 1),
            new Totals.Count("Replica listings", 4));
  }

  @Test
  void aRunThatCompactedOnlyAfterItsFaultsProvesNothing() throws IOException {
    Verdict verdict = check(end(fourWrites(), 2));

    assertFinds(verdict, Verdict.Outcome.INCONCLUSIVE);
    assertThat(verdict.doubts())
        .containsExactly(
            "No superseded record was removed before the healing.",
            "No tombstone was removed before the healing.");
  }

  @Test
  void theLatestValueSurvivesOnEveryReplica() throws IOException {
    assertBreaks(
        end(compacted().then(replica(3, 4, 0)), 2),
        Rule.LOST_LATEST,
        "The listing of node 3 found nothing at offset 2 of key 0,"
            + " but value 102 there was the latest of record key 7.");
  }

  @Test
  void theLatestValueSurvivesAtTheEndOfTheFinalRead() throws IOException {
    assertBreaks(
        end(compacted()),
        Rule.LOST_LATEST,
        "The final read found nothing at offset 2 of key 0,"
            + " but value 102 there was the latest of record key 7.");
  }

  @Test
  void aLaterWriteDoesNotCoverUpALoss() throws IOException {
    Script script = fourWrites().poll(0, 100, 101).poll(3, 103);

    assertBreaks(
        write(script, 4, KEPT, false),
        Rule.LOST_LATEST,
        "Process 1 found nothing at offset 2 of key 0,"
            + " but value 102 there was the latest of record key 7.");
  }

  @Test
  void aWriteOfUnknownOutcomeMayHaveDeletedItsKey() throws IOException {
    Script script = compacted().send(104).then(new Event.Keyed(104, KEPT, true));

    assertThat(check(end(script)).anomalies()).isEmpty();
  }

  @Test
  void aTombstoneStaysForItsTime() throws IOException {
    assertBreaks(
        end(fourWrites().then(replica(2, 4, 2)), 2),
        Rule.LOST_TOMBSTONE,
        "The listing of node 2 found nothing at offset 3 of key 0,"
            + " but value 103 there was, 0.006 s before, the tombstone of record key 8.");
  }

  @Test
  void aReplicaThatMissedATombstoneMustNotKeepTheValue() throws IOException {
    assertBreaks(
        end(compacted().then(replica(3, 4, 1, 2)), 2),
        Rule.RETURNED_KEY,
        "The listing of node 3 found record key 8 at offset 1 of key 0,"
            + " but not its tombstone at offset 3.");
  }

  @Test
  void noDeletedKeyReturnsToAConsumer() throws IOException {
    assertFinds(check(end(compacted(), 1, 2)), Verdict.Outcome.INVALID, Rule.RETURNED_KEY);
  }

  @Test
  void offsetsNeverChange() throws IOException {
    Event moved = new Event.ReplicaRecords(3, 0, 1, List.of(Event.Run.of(0, 0, 102)));

    assertThat(check(end(compacted().then(moved), 2)).anomalies())
        .extracting(Anomaly::rule)
        .contains(Rule.DUPLICATE, Rule.REUSED_OFFSET);
  }

  @Test
  void aConsumerReachesTheEndThoughTheLastRecordsAreGone() throws IOException {
    Script script = compacted().heal().finalRecords(2, 102);

    assertBreaks(
        script.then(new Event.Stuck(0, 3, 4), new Event.FinalRead(0, false)),
        Rule.STUCK_CONSUMER,
        "A consumer stayed at offset 3 of key 0, which ends at offset 4.");
  }
}
