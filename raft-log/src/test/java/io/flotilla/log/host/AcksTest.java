package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ALL;
import static io.flotilla.log.host.Hosts.LEADER;
import static io.flotilla.log.host.Hosts.LOG;
import static io.flotilla.log.host.Hosts.TIMEOUT;
import static io.flotilla.log.host.Hosts.assertHeld;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.log.LogException.Reason;
import io.flotilla.log.LogId;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.entry.TestBatches;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcksTest {
  private static final AppendOptions ALL_THREE = new AppendOptions(Acks.ALL, 3, TIMEOUT);

  private Hosts hosts;

  @BeforeEach
  void prepare(@TempDir Path root) throws IOException {
    hosts = new Hosts(root, 3);
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  @Test
  void withBothFollowersStalledOnlyTheLeaderLevelIsAnsweredAndNothingIsReadable() {
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(2).stallSyncs();
    hosts.disk(3).stallSyncs();

    assertThat(log.append(TestBatches.of(10), LEADER).join()).isZero();
    CompletableFuture<Long> all = log.append(TestBatches.of(11), ALL);
    assertHeld(all);
    assertThat(log.latestOffset().join()).isZero();
    assertThat(log.read(0, 1024, true).join().size()).isZero();

    hosts.disk(3).resumeSyncs();
    assertThat(all.join()).isEqualTo(1);
    assertThat(Hosts.contents(log).values()).containsExactly(10L, 11L);
  }

  @Test
  void theLeadersOwnSyncIsAwaitedToo() {
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(1).stallSyncs();
    CompletableFuture<Long> all = log.append(TestBatches.of(1), ALL);
    assertHeld(all);
    hosts.disk(1).resumeSyncs();
    assertThat(all.join()).isZero();
  }

  @Test
  void oneStalledFollowerHoldsOnlyWritesThatNeedAllThree() {
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(3).stallSyncs();

    assertThat(log.append(TestBatches.of(1), ALL).join()).isZero();
    CompletableFuture<Long> three = log.append(TestBatches.of(2), ALL_THREE);
    assertHeld(three);
    hosts.disk(3).resumeSyncs();
    assertThat(three.join()).isEqualTo(1);
  }

  @Test
  void aFollowerThatLagsTooLongLeavesTheIsrAndFailsTheWaitingWrite() {
    hosts.replicaLagTime = Duration.ofMillis(700);
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(3).stallSyncs();

    assertRefused(
        log.append(TestBatches.of(1), ALL_THREE), Reason.NOT_ENOUGH_REPLICAS_AFTER_APPEND);
    hosts.awaitInSync(LOG, List.of(1, 2));
    assertRefused(log.append(TestBatches.of(2), ALL_THREE), Reason.NOT_ENOUGH_REPLICAS);

    hosts.disk(3).resumeSyncs();
    hosts.awaitInSync(LOG, List.of(1, 2, 3));
    assertThat(log.append(TestBatches.of(3), ALL_THREE).join()).isEqualTo(1);
    hosts.awaitEverywhere(List.of(1L, 3L));
  }

  @Test
  void aWriteThatNoFollowerSyncsTimesOutAndMayStillCommit() {
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(2).stallSyncs();
    hosts.disk(3).stallSyncs();
    assertRefused(
        log.append(TestBatches.of(1), new AppendOptions(Acks.ALL, 2, Duration.ofMillis(100))),
        Reason.TIMED_OUT);
    hosts.disk(2).resumeSyncs();
    await().until(() -> log.committedOffset() == 1);
  }

  @Test
  void aLeaderNeverGoesOnAcknowledgingAlone() {
    ReplicatedLog log = hosts.withLog().leader();
    hosts.stop(2);
    hosts.stop(3);
    await().until(() -> log.servingEpoch() < 0);

    assertRefused(log.append(TestBatches.of(1), ALL), Reason.NOT_LEADER);
    assertRefused(log.append(TestBatches.of(2), LEADER), Reason.NOT_LEADER);
    assertThat(hosts.host(1).leadership(LOG).hasLeader()).isFalse();

    hosts.start(3);
    assertThat(hosts.leader().append(TestBatches.of(3), ALL).join()).isZero();
  }

  @Test
  void aBlackHoledFollowerHoldsUpNoWrite() throws IOException {
    hosts.journalFileBytes = 4 << 20;
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(3).stallSyncs();
    // Far more than the follower's window, so that its answers cannot be what lets these finish.
    List<Long> values = LongStream.range(0, 80).boxed().toList();
    values.stream()
        .map(value -> log.append(TestBatches.sized(value, 500_000), ALL))
        .toList()
        .forEach(CompletableFuture::join);

    hosts.isolate(3);
    assertThat(log.append(TestBatches.of(80), ALL).join()).isEqualTo(80);
    hosts.awaitInSync(LOG, List.of(1, 2));
    hosts.disk(3).resumeSyncs();
    hosts.heal();
    hosts.awaitEverywhere(LongStream.rangeClosed(0, 80).boxed().toList());
  }

  @Test
  void stalledFollowersMakeProducersWaitInsteadOfFillingMemory() {
    hosts.journalFileBytes = 4 << 20;
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(2).stallSyncs();
    hosts.disk(3).stallSyncs();
    List<CompletableFuture<Long>> writes =
        LongStream.range(0, 30)
            .mapToObj(value -> log.append(TestBatches.sized(value, 1 << 20), LEADER))
            .toList();

    writes.get(7).join();
    assertHeld(writes.get(8));
    hosts.disk(2).resumeSyncs();
    assertThat(writes.get(29).join()).isEqualTo(29);
  }

  @Test
  void writesOfManyLogsShareOneSync() {
    hosts.startAll();
    List<LogId> ids = LongStream.rangeClosed(1, 40).mapToObj(LogId::new).toList();
    ids.forEach(id -> hosts.create(id, List.of(1)));
    ids.forEach(hosts::leaderOf);
    hosts.disk(1).stallSyncs();
    int before = hosts.disk(1).syncs();

    ids.forEach(id -> hosts.host(1).log(id).append(TestBatches.of(1), LEADER).join());
    hosts.disk(1).resumeSyncs();
    await().until(() -> ids.stream().allMatch(id -> hosts.host(1).log(id).committedOffset() == 1));
    assertThat(hosts.disk(1).syncs() - before).isBetween(1, 8);
  }

  @Test
  void bytesThatAreNotOneBatchAreRefusedAndReleased() {
    ReplicatedLog log = hosts.withLog().leader();
    for (ByteBuf bad :
        List.of(
            Unpooled.buffer().writeLong(1),
            TestBatches.of(1).writeBytes(TestBatches.of(2)),
            TestBatches.of(1).setByte(16, 1),
            TestBatches.sized(1, ReplicatedLog.MAX_BATCH_BYTES + 1))) {
      assertRefused(log.append(bad, ALL), Reason.INVALID_BATCH);
      assertThat(bad.refCnt()).isZero();
    }
    assertThat(log.append(TestBatches.of(1), ALL).join()).isZero();
  }

  @Test
  void whenTheFollowersDisksAreFullWritesAreRefusedAndANewLeaderStillServesReads() {
    ReplicatedLog log = hosts.withLog().leader();
    log.append(TestBatches.of(0), ALL).join();
    hosts.awaitEverywhere(List.of(0L));
    hosts.reservedDiskBytes = Long.MAX_VALUE;
    for (int id : List.of(2, 3)) {
      hosts.stop(id);
      hosts.start(id);
      hosts.awaitInSync(LOG, List.of(1, 2, 3));
    }
    hosts.reservedDiskBytes = 0;

    AppendOptions briefly = new AppendOptions(Acks.ALL, 1, Duration.ofMillis(300));
    assertRefused(log.append(TestBatches.of(1), briefly), Reason.TIMED_OUT);
    assertRefused(log.append(TestBatches.of(2), ALL), Reason.DISK_FULL);
    assertRefused(log.append(TestBatches.of(3), LEADER), Reason.DISK_FULL);

    // Node 1 has the longest log, so it wins, and has to commit what the others refused.
    hosts.stop(3);
    hosts.stop(1);
    hosts.start(1);
    assertThat(Hosts.contents(hosts.leader()).values()).containsExactly(0L, 1L);
  }

  @Test
  void aLeaderThatNoMajorityAcceptsAnswersNoWriteEvenAtTheLeaderLevel() {
    ReplicatedLog log = hosts.withLog().leader();
    hosts.stop(3);
    // The session with node 2 stays open, so the leader does not step down.
    hosts.host(2).delete(LOG).join();
    assertRefused(log.latestOffset(), Reason.NOT_LEADER);

    assertRefused(
        log.append(TestBatches.of(1), new AppendOptions(Acks.LEADER, 1, Duration.ofMillis(200))),
        Reason.TIMED_OUT);
  }

  @Test
  void aNewLeaderGivesNoLatestOffsetUntilItHasCommittedInItsTerm() {
    hosts.withLog().leader().append(TestBatches.of(0), ALL).join();
    // Node 3 lacks this record, and takes none until its disk has room.
    hosts.stop(3);
    hosts.leader().append(TestBatches.of(1), ALL).join();
    hosts.awaitEverywhere(List.of(0L, 1L));
    hosts.leader().append(TestBatches.of(2), ALL).join();
    hosts.stop(1);
    hosts.reservedDiskBytes = Long.MAX_VALUE;
    hosts.start(3);

    await().until(() -> hosts.host(2).reachableNodes().contains(3));
    await()
        .during(Hosts.ELECTION_TIMEOUT)
        .untilAsserted(() -> assertRefused(hosts.log(2).latestOffset(), Reason.NOT_LEADER));

    hosts.stop(3);
    hosts.reservedDiskBytes = 0;
    hosts.start(3);
    assertThat(hosts.leader().latestOffset().join()).isEqualTo(3);
  }
}
