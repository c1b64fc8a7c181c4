package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ELECTION_TIMEOUT;
import static io.flotilla.log.host.Hosts.LOG;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.LogException.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage to a minority is repaired from the rest. */
class RepairTest {
  private static final List<Integer> EVERYONE = List.of(1, 2, 3);

  private Hosts hosts;

  @BeforeEach
  void prepare(@TempDir Path root) throws IOException {
    hosts = new Hosts(root, 3);
    hosts.setPolicy(Policies.segmentsOf(16_000));
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  private static List<Long> upTo(long count) {
    return LongStream.range(0, count).boxed().toList();
  }

  private void writeEverywhere(long count) {
    hosts.withLog().write(0, count);
    hosts.awaitEverywhere(upTo(count));
  }

  private byte[] bytesOf(int id, String file) throws IOException {
    return Files.readAllBytes(hosts.directory(id).resolve(file));
  }

  @ParameterizedTest
  @EnumSource
  void theOldLeaderIsRepairedAndCanThenCarryTheLogWithANodeThatLags(Damage damage)
      throws IOException {
    writeEverywhere(40);
    hosts.stop(1);
    damage.harm.to(hosts.directory(1));

    hosts.restart(1);
    hosts.awaitEverywhere(upTo(40));
    hosts.awaitInSync(LOG, EVERYONE);

    assertThat(bytesOf(1, Damage.SEGMENT)).isEqualTo(bytesOf(2, Damage.SEGMENT));
    hosts.stop(3);
    hosts.write(40, 45);
    hosts.stop(2);
    hosts.start(3);
    assertThat(hosts.leaderOf(LOG)).isEqualTo(1);
    hosts.awaitEverywhere(upTo(45));
    assertThat(hosts.beyondRepair).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"identity", "checkpoint-0", "journal/synced", Damage.SEGMENT, Damage.INDEX})
  void aFileThatTheDiskCannotReadDoesNotStopTheStart(String file) throws IOException {
    writeEverywhere(40);
    hosts.stop(1);
    hosts.disk(1).failReadsOf(hosts.directory(1).resolve(file));

    hosts.start(1);

    hosts.awaitEverywhere(upTo(40));
    hosts.awaitInSync(LOG, EVERYONE);
  }

  @Test
  void theScrubFindsDamageThatNobodyReads() throws IOException {
    hosts.scrubInterval = Duration.ofMillis(100);
    writeEverywhere(40);
    byte[] intact = bytesOf(1, Damage.SEGMENT);

    Damage.flip(hosts.directory(3).resolve(Damage.SEGMENT), 1500);

    await().untilAsserted(() -> assertThat(bytesOf(3, Damage.SEGMENT)).isEqualTo(intact));
    hosts.awaitInSync(LOG, EVERYONE);
  }

  @Test
  void replicasThatAreAllDamagedInDifferentPlacesRepairEachOther() throws IOException {
    writeEverywhere(10);
    byte[] intact = bytesOf(1, Damage.SEGMENT);
    EVERYONE.forEach(hosts::stop);
    for (int id : EVERYONE) {
      Damage.flip(hosts.directory(id).resolve(Damage.SEGMENT), 500 + 1000 * id);
    }
    hosts.scrubInterval = Duration.ofMillis(1);

    hosts.startAll();

    hosts.awaitEverywhere(upTo(10));
    hosts.awaitInSync(LOG, EVERYONE);
    assertThat(bytesOf(2, Damage.SEGMENT)).isEqualTo(intact);
  }

  @Test
  void aDamagedLeaderStepsDownAndSpreadsNothingToAFollowerThatLags() throws IOException {
    hosts.withLog().stop(3);
    hosts.write(0, 10);
    hosts.awaitEverywhere(upTo(10));
    hosts.stop(2);
    Damage.flip(hosts.directory(1).resolve(Damage.SEGMENT), 1500);

    hosts.start(3);

    await()
        .until(
            () ->
                !hosts
                    .log(1)
                    .read(1, 1000, true)
                    .handle((slice, failure) -> failure == null)
                    .join());
    await().during(ELECTION_TIMEOUT).until(() -> hosts.serving(LOG).isEmpty());
    assertThat(hosts.log(3).committedOffset()).isLessThan(2);
    hosts.start(2);
    hosts.awaitEverywhere(upTo(10));
    hosts.awaitInSync(LOG, EVERYONE);
  }

  @Test
  void aFollowerIsOutOfTheIsrForAsLongAsItIsDamagedEvenOverARestart() throws IOException {
    writeEverywhere(10);
    byte[] intact = bytesOf(1, Damage.SEGMENT);
    hosts.stop(3);
    hosts.start(3);
    hosts.awaitInSync(LOG, EVERYONE);
    for (int id : EVERYONE) {
      Damage.flip(hosts.directory(id).resolve(Damage.SEGMENT), 1500);
    }
    hosts.stop(2);
    hosts.awaitInSync(LOG, List.of(1, 3));

    assertRefused(hosts.log(3).read(1, 1000, true), Reason.UNREADABLE);
    await().until(() -> !hosts.host(3).leadership(LOG).inSync().contains(3));
    hosts.stop(3);
    hosts.startAll();
    await().until(() -> hosts.beyondRepair.containsKey(LOG));

    hosts.stop(2);
    Files.write(hosts.directory(2).resolve(Damage.SEGMENT), intact);
    hosts.start(2);
    hosts.awaitInSync(LOG, EVERYONE);
    assertThat(bytesOf(3, Damage.SEGMENT)).isEqualTo(intact);
  }
}
