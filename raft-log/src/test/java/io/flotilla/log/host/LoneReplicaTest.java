package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ALL;
import static io.flotilla.log.host.Hosts.LOG;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.LogException.Reason;
import io.flotilla.log.LogId;
import io.flotilla.log.StartException;
import io.flotilla.log.entry.TestBatches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Damage on a node that has no peer to repair it from. */
class LoneReplicaTest {
  private static final LogId OTHER = new LogId(2);

  private Hosts hosts;

  @BeforeEach
  void prepare(@TempDir Path root) throws IOException {
    hosts = new Hosts(root, 1);
    hosts.withLog().write(1, 11);
    hosts.create(OTHER, List.of(1));
    hosts.leaderOf(OTHER);
    hosts.host(1).log(OTHER).append(TestBatches.of(77), ALL).join();
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  private void assertOnlyTheDamagedLogIsOffline(String reason) {
    await().until(() -> hosts.beyondRepair.containsKey(LOG));
    assertThat(hosts.beyondRepair).hasSize(1);
    assertThat(hosts.beyondRepair.get(LOG)).contains(reason);
    assertRefused(hosts.log(1).append(TestBatches.of(1), ALL), Reason.NOT_LEADER);
    hosts.leaderOf(OTHER);
    assertThat(hosts.host(1).log(OTHER).append(TestBatches.of(78), ALL).join()).isEqualTo(1);
  }

  @Test
  void damagedRecordsAreNeverServedAndTheLogComesBackWithTheFile() throws IOException {
    hosts.stop(1);
    Path segment = hosts.directory(1).resolve(Damage.SEGMENT);
    Damage.flip(segment, 1500);
    hosts.start(1);

    assertRefused(hosts.leader().read(1, 1000, true), Reason.UNREADABLE);
    assertOnlyTheDamagedLogIsOffline(Damage.SEGMENT + " is damaged before offset 2");

    Damage.flip(segment, 1500);
    assertThat(Hosts.contents(hosts.leader())).hasSize(10);
  }

  @Test
  void aMissingSegmentDoesNotEmptyTheLog() throws IOException {
    hosts.stop(1);
    Damage.SEGMENT_MISSING.harm.to(hosts.directory(1));
    hosts.start(1);

    assertOnlyTheDamagedLogIsOffline(Damage.SEGMENT);
  }

  @Test
  void aDamagedJournalRecordIsNotMistakenForATornWrite() throws IOException {
    hosts.kill(1);
    Damage.Spot record = Damage.journalRecordOf(hosts.directory(1), 7);
    Damage.flip(record.file(), record.position() + 500);
    hosts.start(1);

    assertOnlyTheDamagedLogIsOffline("its only replica has lost records");
    hosts.stop(1);
    hosts.start(1);
    assertThat(hosts.directory(1).resolve(Damage.SEGMENT)).hasSize(10_008);
  }

  @Test
  void aDamagedJournalHeaderStopsTheStartAndCostsNoRecord() throws IOException {
    hosts.kill(1);
    Damage.Spot record = Damage.journalRecordOf(hosts.directory(1), 7);
    Damage.flip(record.file(), record.position() + 40);

    assertThatThrownBy(() -> hosts.start(1))
        .hasMessageContaining(".journal is damaged at position");
    assertThat(hosts.directory(1).resolve(Damage.SEGMENT)).hasSize(10_008);

    Damage.flip(record.file(), record.position() + 40);
    hosts.start(1);
    assertThat(Hosts.contents(hosts.leader())).hasSize(10);
  }

  @ParameterizedTest
  @EnumSource(names = {"ONE_CHECKPOINT_FLIPPED", "ONE_IDENTITY_FLIPPED", "SEGMENT_HEADER_FLIPPED"})
  void whatIsStoredTwiceOrKnownAnywayNeedsNoPeer(Damage damage) throws IOException {
    hosts.stop(1);
    damage.harm.to(hosts.directory(1));
    hosts.start(1);

    assertThat(Hosts.contents(hosts.leader())).hasSize(10);
  }

  @ParameterizedTest
  @CsvSource({
    "JOURNAL_MISSING, .journal is missing",
    "BOTH_CHECKPOINTS_FLIPPED, both checkpoints",
    "BOTH_IDENTITIES_MISSING, both identity files"
  })
  void damageToEveryLogStopsTheStartAndLeavesTheFiles(Damage damage, String cause)
      throws IOException {
    hosts.stop(1);
    damage.harm.to(hosts.directory(1));

    assertThatThrownBy(() -> hosts.start(1))
        .isInstanceOf(StartException.class)
        .hasMessageContainingAll(cause, "restore the directory from a backup");
    assertThat(hosts.directory(1).resolve(Damage.SEGMENT)).hasSize(10_008);
  }
}
