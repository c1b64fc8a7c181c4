package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ALL;
import static io.flotilla.log.host.Hosts.LOG;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.HostConfig;
import io.flotilla.log.LogException.Reason;
import io.flotilla.log.LogId;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.entry.TestBatches;
import io.flotilla.log.entry.TestRecords;
import io.flotilla.log.entry.TestRecords.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactionTest {
  private static final Duration DAY = Duration.ofDays(1);
  private static final List<Integer> NODES = List.of(1, 2, 3);

  private Hosts hosts;
  private KeyedLog log;

  @BeforeEach
  void prepare(@TempDir Path root) throws IOException {
    hosts = new Hosts(root, 3);
    hosts.setPolicy(Policies.compacting(4000, DAY));
    log = new KeyedLog(hosts);
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  private void putRange(long from, long to) {
    log.put(LongStream.range(from, to).toArray());
  }

  private void awaitTombstonesGone() {
    await()
        .ignoreExceptionsInstanceOf(CompletionException.class)
        .until(
            () -> {
              hosts.letPass(DAY);
              return log.read(hosts.leaderOf(LOG)).equals(log.latest(false));
            });
    log.awaitCompacted(false);
  }

  private List<Path> compactedFiles(int id) throws IOException {
    return hosts.files(id).stream()
        .filter(name -> name.matches("\\d+-.*\\.log"))
        .map(hosts.directory(id).resolve("logs/log-1")::resolve)
        .toList();
  }

  @Test
  void aTombstoneStaysForItsTimeAndThenAConsumerStillReachesTheEnd() {
    hosts.withLog();
    log.put(1, 2, 3, 1);
    log.put(2, 4);
    log.delete(3, 4);

    log.awaitCompacted(true);
    hosts.letPass(DAY.minusMinutes(1));
    await().during(Duration.ofMillis(300)).until(() -> log.read(1).equals(log.latest(true)));

    awaitTombstonesGone();
    assertThat(hosts.leader().append(TestRecords.batch(0, 5, 5), ALL).join()).isEqualTo(8);
  }

  @Test
  void moreKeysThanFitInMemoryGoThroughAFileThatIsDeletedAgain() {
    hosts.compactionBufferBytes = HostConfig.MIN_COMPACTION_BUFFER_BYTES;
    hosts.withLog();
    putRange(0, 15_000);
    log.delete(LongStream.range(0, 5000).toArray());
    putRange(10_000, 20_000);

    awaitTombstonesGone();
    await().until(() -> compactedFiles(1).size() <= 2 && hosts.files(1).size() <= 5);
  }

  @Test
  void aReplicaThatWasAwayForLongerThanTombstonesStayBringsNoDeletedKeyBack() throws IOException {
    hosts.withLog();
    putRange(0, 100);
    log.awaitCompacted(true);
    hosts.stop(3);
    log.delete(3, 50, 99);
    putRange(90, 95);
    awaitTombstonesGone();

    hosts.start(3);
    log.put(200);
    hosts.awaitInSync(LOG, NODES);
    await().ignoreExceptions().untilAsserted(() -> hosts.leader().handOverTo(3).join());
    log.awaitCompacted(false);
    await()
        .untilAsserted(
            () -> assertThat(hosts.files(3)).noneMatch(name -> name.startsWith("incoming")));
  }

  @Test
  void aReplicaThatHasYetToCompactSettledRecordsNeitherServesThemNorTakesOver() {
    hosts.withLog();
    hosts.setPolicy(Policies.segmentsOf(4000));
    log.put(1, 2);
    log.delete(1);
    await().until(() -> hosts.log(3).committedOffset() == 3);
    hosts.disk(3).reportRoom(hosts.reservedDiskBytes / 2);
    hosts.setPolicy(Policies.compacting(4000, DAY));

    await().untilAsserted(() -> assertRefused(hosts.log(3).read(0, 1000, true), Reason.UNREADABLE));
    assertRefused(hosts.leader().handOverTo(3), Reason.UNREACHABLE);
    hosts.disk(3).reportRoom(Long.MAX_VALUE);
    log.awaitCompacted(true);
  }

  @Test
  void aCopyOfCompactedSegmentsGoesOnAfterARestartWhereItStopped() throws IOException {
    hosts.setPolicy(Policies.compacting(100_000, DAY));
    hosts.withLog().stop(3);
    for (int batch = 0; batch < 10; batch++) {
      putRange(batch * 4000L, (batch + 1) * 4000L);
    }
    await().until(() -> compactedFiles(1).size() == 10 && hosts.files(1).size() <= 21);
    hosts.start(3);
    hosts.disk(3).slowSyncs(Duration.ofMillis(50));
    await()
        .until(
            () -> hosts.files(3).stream().filter(name -> name.startsWith("incoming")).count() >= 6);
    hosts.stop(3);
    Path first =
        hosts
            .directory(3)
            .resolve("logs/log-1")
            .resolve("incoming-" + compactedFiles(1).get(0).getFileName());
    FileTime copiedAt = Files.getLastModifiedTime(first);

    hosts.start(3);
    log.awaitCompacted(true);

    assertThat(Files.getLastModifiedTime(compactedFiles(3).get(0))).isEqualTo(copiedAt);
  }

  @Test
  void aCopyThatTheDiskHasNoRoomForIsNotBegun() throws IOException {
    hosts.withLog().stop(3);
    putRange(0, 1000);
    await().until(() -> compactedFiles(1).size() == 1);
    hosts.disk(3).reportRoom(hosts.reservedDiskBytes + 20_000);
    hosts.start(3);

    await()
        .during(Duration.ofSeconds(1))
        .until(
            () ->
                hosts.log(3).committedOffset() == 0
                    && hosts.files(3).stream().noneMatch(name -> name.endsWith(".log")));
  }

  @Test
  void aBatchThatCannotBeReadStopsNeitherTheHostsNorTheCompactionOfOtherLogs() {
    LogId other = new LogId(2);
    hosts.withLog().create(other, NODES);
    ReplicatedLog unreadable = hosts.host(hosts.leaderOf(other)).log(other);
    unreadable.append(TestBatches.of(1), ALL).join();
    await().during(Duration.ofMillis(300)).until(hosts.faults::isEmpty);

    log.put(1, 1);
    log.awaitCompacted(true);
    assertThat(Hosts.contents(unreadable)).containsValue(1L);
  }

  @Test
  void aSegmentThatACompactionWouldNotChangeIsLeftAlone() throws IOException {
    hosts.withLog();
    putRange(0, 150);
    putRange(150, 300);
    await().until(() -> compactedFiles(1).size() == 2 && hosts.files(1).size() <= 5);
    Path first = compactedFiles(1).get(0);

    putRange(200, 210);
    log.awaitCompacted(true);
    await().until(() -> hosts.files(1).size() <= 5);
    assertThat(first).exists();
  }

  @Test
  void aDamagedCompactedSegmentIsReplacedByAnotherReplicas() throws IOException {
    hosts.withLog();
    putRange(0, 100);
    putRange(50, 150);
    log.awaitCompacted(true);
    hosts.stop(3);
    Damage.cut(compactedFiles(3).get(0), 100);
    hosts.start(3);

    hosts.awaitInSync(LOG, NODES);
    log.awaitCompacted(true);
    assertThat(hosts.beyondRepair).isEmpty();
  }

  @Test
  void powerCutsAtAnyStepLoseNoLatestValueAndBringNoDeletedKeyBack() throws IOException {
    long seed = 5;
    Random random = new Random(seed);

    hosts.setPolicy(Policies.compacting(1500, DAY));
    hosts.withLog();
    for (int round = 0; round < 8; round++) {
      long untilNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(50 + random.nextInt(200));
      while (System.nanoTime() < untilNanos) {
        log.put(random.longs(5, 0, 120).toArray());
        log.delete(random.longs(2, 0, 120).toArray());
        hosts.letPass(DAY);
      }
      hosts.cutPower(random, round % 2 == 0 ? NODES : List.of(hosts.leaderOf(LOG)));
      hosts.startAll();
      List<Stored> read =
          await()
              .ignoreExceptionsInstanceOf(CompletionException.class)
              .until(() -> log.read(hosts.leaderOf(LOG)), Objects::nonNull);
      assertThat(KeyedLog.table(read)).as("seed " + seed).isEqualTo(log.latest(false));
    }
    awaitTombstonesGone();
  }
}
