package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ALL;
import static io.flotilla.log.host.Hosts.LEADER;
import static io.flotilla.log.host.Hosts.LOG;
import static io.flotilla.log.host.Hosts.TIMEOUT;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.EpochEnd;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogException.Reason;
import io.flotilla.log.LogId;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.entry.TestBatches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailoverTest {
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
  void aNewLeaderHasEveryAcknowledgedRecordAndItsOwnEntryTakesNoOffset() {
    ReplicatedLog first = hosts.withLog().leader();
    int firstEpoch = first.servingEpoch();
    first.append(TestBatches.of(10), ALL).join();
    first.append(TestBatches.of(11), ALL).join();
    hosts.stop(1);

    ReplicatedLog second = hosts.leader();
    assertThat(second.latestOffset().join()).isEqualTo(2);
    assertThat(second.append(TestBatches.of(12), ALL).join()).isEqualTo(2);
    assertThat(second.epochAt(1)).isEqualTo(firstEpoch);
    assertThat(second.epochAt(2)).isEqualTo(second.servingEpoch()).isGreaterThan(firstEpoch);
    assertThat(second.endOfEpoch(firstEpoch)).isEqualTo(new EpochEnd(firstEpoch, 2));
    assertThat(second.endOfEpoch(second.servingEpoch()).endOffset()).isEqualTo(3);
    assertThat(second.endOfEpoch(second.servingEpoch() + 1)).isEqualTo(EpochEnd.UNKNOWN);

    hosts.start(1);
    hosts.awaitEverywhere(List.of(10L, 11L, 12L));
  }

  @Test
  void anIsolatedLeaderAcknowledgesNothingAndDropsWhatTheNewLeaderLacks() throws IOException {
    ReplicatedLog old = hosts.withLog().leader();
    old.append(TestBatches.of(1), ALL).join();
    hosts.isolate(1);
    CompletableFuture<Long> doomed = old.append(TestBatches.idempotent(7, 0, 0, 5), ALL);
    CompletableFuture<Long> latest = old.latestOffset();

    ReplicatedLog next = hosts.log(hosts.awaitLeaderOtherThan(1));
    assertThat(next.append(TestBatches.of(2), ALL).join()).isEqualTo(1);
    assertRefused(doomed, Reason.NOT_LEADER);
    assertRefused(latest, Reason.NOT_LEADER);
    assertThat(hosts.host(1).leadership(LOG).hasLeader()).isFalse();

    hosts.heal();
    hosts.awaitEverywhere(List.of(1L, 2L));
    hosts.awaitInSync(LOG, List.of(1, 2, 3));
    next.handOverTo(1).join();
    assertThat(old.append(TestBatches.idempotent(7, 0, 0, 5), ALL).join())
        .as("the truncated batch is no original")
        .isEqualTo(2);
    assertThat(old.committedOffset()).isEqualTo(7);
  }

  @Test
  void aFollowerThatCannotReachTheLeaderDoesNotDeposeIt() {
    ReplicatedLog log = hosts.withLog().leader();
    int epoch = log.servingEpoch();
    hosts.link(1, 2).silence();
    hosts.awaitInSync(LOG, List.of(1, 3));

    await().during(Hosts.ELECTION_TIMEOUT).until(() -> log.servingEpoch() == epoch);
    assertThat(log.append(TestBatches.of(1), ALL).join()).isZero();
  }

  @Test
  void theFollowerWithTheLongerLogWinsEvenIfItIsNotFirstInLine() {
    hosts.withLog().stop(2);
    hosts.leader().append(TestBatches.of(1), ALL).join();
    hosts.stop(1);
    hosts.start(2);

    assertThat(hosts.leaderOf(LOG)).isEqualTo(3);
    hosts.awaitEverywhere(List.of(1L));
  }

  @Test
  void theVoteOfAReplicaThatNeverGotAnEntryCounts() {
    hosts.startAll();
    hosts.stop(3);
    hosts.create(LOG, List.of(1, 2, 3));
    hosts.leader().append(TestBatches.of(1), ALL).join();
    hosts.awaitEverywhere(List.of(1L));
    hosts.stop(1);
    hosts.start(3);
    hosts.create(LOG, List.of(1, 2, 3));

    assertThat(hosts.leader().append(TestBatches.of(2), ALL).join()).isEqualTo(1);
  }

  @Test
  void aHandOverKeepsWhatOnlyTheLeaderHadAcknowledged() {
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(2).stallSyncs();
    hosts.disk(3).stallSyncs();
    log.append(TestBatches.of(1), LEADER).join();

    CompletableFuture<Void> handOver = log.handOverTo(3);
    hosts.disk(3).resumeSyncs();
    handOver.join();
    assertThat(hosts.leaderOf(LOG)).isEqualTo(3);
    assertThat(Hosts.contents(hosts.log(3)).values()).containsExactly(1L);
  }

  @Test
  void aRetiringHostHandsOverEveryLogAndTakesNoneBack() {
    hosts.startAll();
    List<LogId> ids = LongStream.rangeClosed(1, 40).mapToObj(LogId::new).toList();
    ids.forEach(id -> hosts.create(id, List.of(1, 2, 3)));
    ids.forEach(id -> hosts.awaitInSync(id, List.of(1, 2, 3)));

    hosts.host(1).retire(TIMEOUT).join();
    assertThat(ids).allSatisfy(id -> assertThat(hosts.host(1).leadership(id).leader()).isIn(2, 3));
    assertRefused(hosts.leader().handOverTo(1), Reason.UNREACHABLE);
    assertThat(hosts.leader().append(TestBatches.of(1), ALL).join()).isZero();
  }

  @Test
  void aLeaderWhoseJournalIsStuckMakesWay() {
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(1).stallSyncs();
    assertRefused(log.append(TestBatches.of(1), ALL), Reason.NOT_LEADER);
    assertThat(hosts.log(hosts.awaitLeaderOtherThan(1)).append(TestBatches.of(2), ALL))
        .succeedsWithin(TIMEOUT);
  }

  @Test
  void aBusyEventLoopDoesNotDelayHeartbeatsIntoAnElection() throws InterruptedException {
    ReplicatedLog log = hosts.withLog().leader();
    int epoch = log.servingEpoch();
    CompletableFuture<Void> busy = new CompletableFuture<>();
    hosts.host(1).eventLoop().execute(busy::join);
    try {
      await()
          .during(Hosts.ELECTION_TIMEOUT.multipliedBy(2))
          .until(() -> hosts.host(2).leadership(LOG).leader() == 1);
    } finally {
      busy.complete(null);
    }
    assertThat(log.append(TestBatches.of(1), ALL).join()).isZero();
    assertThat(log.servingEpoch()).isEqualTo(epoch);
  }

  @Test
  void quietLogsCostNoTrafficNoThreadsAndNoElections() {
    hosts.startAll();
    int threadsBefore = Thread.activeCount();
    List<LogId> ids = LongStream.rangeClosed(1, 300).mapToObj(LogId::new).toList();
    ids.forEach(id -> hosts.create(id, List.of(1, 2, 3)));
    ids.forEach(id -> hosts.host(hosts.leaderOf(id)).log(id).append(TestBatches.of(1), ALL).join());
    await()
        .until(
            () ->
                ids.stream()
                    .allMatch(
                        id ->
                            Stream.of(1, 2, 3)
                                .allMatch(
                                    node -> hosts.host(node).log(id).committedOffset() == 1)));
    List<Leadership> before = ids.stream().map(hosts.host(2)::leadership).toList();
    long bytesBefore = hosts.link(1, 2).bytes();

    await()
        .during(Hosts.ELECTION_TIMEOUT.multipliedBy(2))
        .until(() -> ids.stream().map(hosts.host(2)::leadership).toList().equals(before));
    // One heartbeat for each log would be 30 KB.
    assertThat(hosts.link(1, 2).bytes() - bytesBefore).isLessThan(5_000);
    assertThat(Thread.activeCount()).isLessThan(threadsBefore + 20);
  }

  @Test
  void aFollowerThatWasAwayCatchesUpFromSegmentsAcrossTerms() {
    hosts.withLog().stop(3);
    List<Long> values = LongStream.range(0, 3000).boxed().toList();
    for (List<Long> half : List.of(values.subList(0, 1500), values.subList(1500, 3000))) {
      ReplicatedLog log = hosts.leader();
      half.stream()
          .map(value -> log.append(TestBatches.sized(value, 4000), ALL))
          .toList()
          .forEach(CompletableFuture::join);
      // A restart leaves nothing in the journal or in memory.
      hosts.stop(1);
      hosts.start(1);
      hosts.awaitInSync(LOG, List.of(1, 2));
    }

    hosts.start(3);
    hosts.awaitInSync(LOG, List.of(1, 2, 3));
    hosts.awaitEverywhere(values);
    assertThat(hosts.log(3).epochAt(1499))
        .isEqualTo(hosts.leader().epochAt(1499))
        .isLessThan(hosts.log(3).epochAt(1500));
  }
}
