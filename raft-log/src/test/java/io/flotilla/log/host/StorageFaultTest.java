package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ALL;
import static io.flotilla.log.host.Hosts.LOG;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.log.LogException.Reason;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Slice;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.entry.TestBatches;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageFaultTest {

  private Hosts hosts;

  @BeforeEach
  void prepare(@TempDir Path root) throws IOException {
    hosts = new Hosts(root, 1);
    hosts.withLog();
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  private void write(int count, int size) {
    ReplicatedLog log = hosts.leader();
    for (int value = 0; value < count; value++) {
      log.append(TestBatches.sized(value, size), ALL).join();
    }
  }

  private List<Path> files(String folder) throws IOException {
    return Disk.local().list(hosts.directory(1).resolve(folder)).stream().sorted().toList();
  }

  @Test
  void aFullDiskRefusesWritesServesReadsAndRecovers() {
    write(2, 100);
    ReplicatedLog log = hosts.leader();
    hosts.disk(1).fill();
    // One may get in before the disk is seen to be full. It then waits for room.
    AppendOptions briefly = new AppendOptions(Acks.ALL, 1, Duration.ofMillis(100));
    assertThat(log.append(TestBatches.of(2), briefly)).failsWithin(Hosts.TIMEOUT);

    assertRefused(log.append(TestBatches.of(3), ALL), Reason.DISK_FULL);
    assertThat(Hosts.contents(log).values()).containsExactly(0L, 1L);
    assertThat(log.latestOffset().join()).isEqualTo(2);

    hosts.disk(1).makeRoom();
    await().ignoreExceptions().until(() -> log.append(TestBatches.of(4), ALL).join() >= 2);
    assertThat(Hosts.contents(log).values()).startsWith(0L, 1L).endsWith(4L).doesNotContain(3L);
  }

  @Test
  void aFailedSyncStopsTheHostAndAcknowledgesNothing() {
    hosts.disk(1).failSyncs();
    assertRefused(hosts.leader().append(TestBatches.of(1), ALL), Reason.NOT_LEADER);
    await().until(() -> hosts.faults.containsKey(1));
    assertThat(hosts.faults.remove(1)).isInstanceOf(SyncFailedException.class);
  }

  /**
   * A batch that is larger than a journal file makes the journal write while it is being packed.
   */
  @ParameterizedTest
  @CsvSource({"ALL, 100", "ALL, 200000", "LEADER, 100", "LEADER, 200000"})
  void aFailedJournalWriteLeavesNoAppendUnanswered(Acks acks, int size) throws IOException {
    write(100, 100);
    ReplicatedLog log = hosts.leader();
    hosts.disk(1).losePower(new Random(1));

    assertRefused(
        log.append(TestBatches.sized(1, size), new AppendOptions(acks, 1, Hosts.TIMEOUT)),
        Reason.NOT_LEADER);
    await().until(() -> hosts.faults.remove(1) != null);
  }

  @Test
  void theJournalStaysBoundedAndIsReused() throws IOException {
    write(2000, 10_000);
    // The records alone would fill 150 files.
    assertThat(files("journal")).hasSizeLessThan(55);
    hosts.cutPower(new Random(1), List.of(1));
    hosts.start(1);
    assertThat(Hosts.contents(hosts.leader())).hasSize(2000);
  }

  @Test
  void aDeletedLogStaysDeletedAndAnOpenSliceOutlivesIt() throws IOException {
    write(3, 1000);
    hosts.stop(1);
    hosts.start(1);
    ReplicatedLog log = hosts.leader();
    Slice slice = log.read(0, 10_000, true).join();

    hosts.host(1).delete(LOG).join();
    assertThat(files("logs")).isEmpty();
    assertThat(TestBatches.contents(slice)).hasSize(3);
    assertRefused(log.append(TestBatches.of(1), ALL), Reason.NOT_LEADER);
    assertRefused(log.read(0, 1000, true), Reason.NOT_LEADER);

    hosts.cutPower(new Random(1), List.of(1));
    assertThat(hosts.start(1).logIds()).isEmpty();
  }

  @Test
  void aReadPastTheLastAssignedOffsetIsOutOfRange() {
    write(2, 100);
    assertThat(hosts.leader().read(2, 1000, true).join().size()).isZero();
    assertRefused(hosts.leader().read(3, 1000, true), Reason.OFFSET_OUT_OF_RANGE);
    assertRefused(hosts.leader().read(-1, 1000, true), Reason.OFFSET_OUT_OF_RANGE);
  }
}
