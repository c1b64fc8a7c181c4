package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ALL;
import static io.flotilla.log.host.Hosts.ELECTION_TIMEOUT;
import static io.flotilla.log.host.Hosts.LOG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.entry.TestBatches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Nodes 1 and 2 have acknowledged a record that node 3 lacks, and then node 2 loses it. Nodes 2 and
 * 3 are a majority, and must not elect a leader without it.
 */
class ForgottenPromisesTest {
  private static final long LAST = 0x0123_4567_89ab_cdefL;

  private Hosts hosts;

  @BeforeEach
  void acknowledgeWithoutNodeThree(@TempDir Path root) throws IOException {
    hosts = new Hosts(root, 3);
    hosts.withLog().write(0, 3);
    hosts.awaitEverywhere(List.of(0L, 1L, 2L));
    hosts.stop(3);
    hosts.leader().append(TestBatches.sized(LAST, 1000), ALL).join();
    hosts.kill(2);
    hosts.stop(1);
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  private void assertNobodyLeadsUntilNodeOneIsBack() {
    hosts.start(3);
    hosts.restart(2);
    await().until(() -> hosts.host(3).reachableNodes().contains(2));
    await().during(ELECTION_TIMEOUT).until(() -> hosts.serving(LOG).isEmpty());

    hosts.start(1);

    hosts.awaitEverywhere(List.of(0L, 1L, 2L, LAST));
    hosts.awaitInSync(LOG, List.of(1, 2, 3));
  }

  @ParameterizedTest
  @EnumSource(names = {"WIPED", "JOURNAL_MISSING", "BOTH_CHECKPOINTS_FLIPPED"})
  void withItsFiles(Damage damage) throws IOException {
    damage.harm.to(hosts.directory(2));

    assertNobodyLeadsUntilNodeOneIsBack();
  }

  /** A power cut may take the witness too, and then only the record itself is left to go by. */
  @ParameterizedTest(name = "byte {0} of the record, witness kept: {1}")
  @CsvSource({"12, true", "12, false", "40, true", "40, false", "500, true", "500, false"})
  void throughABitInTheLastWrite(int position, boolean witnessKept) throws IOException {
    Damage.Spot record = Damage.journalRecordOf(hosts.directory(2), LAST);
    Damage.flip(record.file(), record.position() + position);
    if (!witnessKept) {
      Files.delete(hosts.directory(2).resolve("journal/synced"));
    }

    assertNobodyLeadsUntilNodeOneIsBack();
  }

  @ParameterizedTest(name = "witness kept: {0}")
  @ValueSource(booleans = {true, false})
  void throughAJournalThatIsCutAtTheEndOfARecord(boolean witnessKept) throws IOException {
    Damage.Spot record = Damage.journalRecordOf(hosts.directory(2), LAST);
    Damage.cut(record.file(), record.position());
    if (!witnessKept) {
      Files.delete(hosts.directory(2).resolve("journal/synced"));
    }

    assertNobodyLeadsUntilNodeOneIsBack();
  }

  @Test
  void throughAJournalFileThatTheDiskCannotRead() throws IOException {
    hosts.disk(2).failReadsOf(Damage.journalRecordOf(hosts.directory(2), LAST).file());
    Files.delete(hosts.directory(2).resolve("journal/synced"));

    assertNobodyLeadsUntilNodeOneIsBack();
  }

  @Test
  void andANodeThatIsOnlyInDoubtStillVotesForTheLogThatHasTheRecord() throws IOException {
    Damage.Spot record = Damage.journalRecordOf(hosts.directory(2), LAST);
    Damage.flip(record.file(), record.position() + 500);
    Files.delete(hosts.directory(2).resolve("journal/synced"));

    hosts.start(1);
    hosts.start(2);

    hosts.awaitEverywhere(List.of(0L, 1L, 2L, LAST));
  }

  @Test
  void andWhenNodeOneLosesItTooTheLogStaysOfflineAndSaysSo() throws IOException {
    Damage.WIPED.harm.to(hosts.directory(1));
    Damage.WIPED.harm.to(hosts.directory(2));

    hosts.start(3);
    hosts.restart(1);
    hosts.restart(2);

    await().until(() -> hosts.beyondRepair.containsKey(LOG));
    await().during(ELECTION_TIMEOUT).until(() -> hosts.serving(LOG).isEmpty());
    assertThat(hosts.beyondRepair.get(LOG)).contains("a majority of its replicas");
  }
}
