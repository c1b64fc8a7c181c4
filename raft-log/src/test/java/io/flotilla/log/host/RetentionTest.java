package io.flotilla.log.host;

import static io.flotilla.log.host.Hosts.ALL;
import static io.flotilla.log.host.Hosts.LOG;
import static io.flotilla.log.host.Hosts.TIMEOUT;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.flotilla.log.Acks;
import io.flotilla.log.AppendOptions;
import io.flotilla.log.EpochEnd;
import io.flotilla.log.LogException.Reason;
import io.flotilla.log.LogPolicy;
import io.flotilla.log.entry.TestBatches;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private Hosts hosts;

  @BeforeEach
  void prepare(@TempDir Path root) throws IOException {
    hosts = new Hosts(root, 3);
    hosts.setPolicy(Policies.segmentsOf(10_000));
    hosts.withLog();
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  private static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  private void awaitSegments(int id, long... baseOffsets) {
    await()
        .untilAsserted(
            () ->
                assertThat(hosts.files(id))
                    .filteredOn(name -> name.endsWith(".log"))
                    .containsExactlyElementsOf(
                        LongStream.of(baseOffsets).mapToObj("%020d.log"::formatted).toList()));
  }

  @Test
  void theOldestSegmentsGoWhileTheRestHoldEnoughAndEveryReplicaFreesTheirFiles() {
    hosts.write(0, 45);
    hosts.setPolicy(Policies.retaining(10_000, LogPolicy.UNLIMITED, 16_000));

    hosts.awaitEverywhere(range(20, 45));
    hosts.runningIds().forEach(id -> awaitSegments(id, 20, 30, 40));
    assertRefused(hosts.leader().read(19, 1000, true), Reason.OFFSET_OUT_OF_RANGE);
  }

  @Test
  void aQuietLogExpiresAndKeepsItsEndAndItsProducersThroughAPowerCut() throws IOException {
    hosts.setPolicy(Policies.retaining(10_000, HOUR.toMillis(), LogPolicy.UNLIMITED));
    // It has no timestamp, and so is as old as its write.
    hosts.leader().append(TestBatches.idempotent(7, 0, 0, 3), ALL).join();
    await().during(Duration.ofMillis(200)).until(() -> hosts.leader().startOffset() == 0);

    hosts.letPass(HOUR);
    hosts.runningIds().forEach(this::awaitSegments);
    hosts.cutPower(new Random(1), List.of(1, 2, 3));
    hosts.startAll();

    assertThat(hosts.leader().startOffset()).isEqualTo(3);
    assertThat(hosts.leader().append(TestBatches.idempotent(7, 0, 0, 3), ALL).join()).isZero();
    assertThat(hosts.leader().append(TestBatches.idempotent(7, 0, 3, 1), ALL).join()).isEqualTo(3);
  }

  @Test
  void theStartNeverMovesBackNotEvenWhenItsLeaderDiesAtOnce() throws IOException {
    hosts.write(0, 25);
    assertRefused(hosts.leader().deleteBefore(26, TIMEOUT), Reason.OFFSET_OUT_OF_RANGE);
    assertThat(hosts.leader().deleteBefore(13, TIMEOUT).join()).isEqualTo(13);
    hosts.cutPower(new Random(1), List.of(1));

    assertThat(hosts.leader().startOffset()).isEqualTo(13);
    assertThat(hosts.leader().deleteBefore(5, TIMEOUT).join()).isEqualTo(13);
    assertThat(TestBatches.contents(hosts.leader().readAtTimestamp(0, 0).join()))
        .containsOnlyKeys(13L);
    assertRefused(hosts.leader().read(12, 1000, true), Reason.OFFSET_OUT_OF_RANGE);
  }

  @Test
  void aFollowerBehindTheStartTakesTheProducersAndEpochsAndCanLead() throws IOException {
    hosts.write(0, 5);
    hosts.awaitEverywhere(range(0, 5));
    hosts.stop(3);
    hosts.leader().append(TestBatches.idempotent(7, 0, 0, 1), ALL).join();
    hosts.write(6, 45);
    int epoch = hosts.leader().servingEpoch();
    hosts.leader().deleteBefore(33, TIMEOUT).join();
    awaitSegments(1, 30, 40);

    hosts.start(3);
    hosts.awaitEverywhere(range(33, 45));
    hosts.cutPower(new Random(2), List.of(3));
    hosts.start(3);
    hosts.awaitInSync(LOG, List.of(1, 2, 3));
    hosts.leader().handOverTo(3).join();

    awaitSegments(3, 30, 40);
    assertThat(hosts.leader().append(TestBatches.idempotent(7, 0, 0, 1), ALL).join()).isEqualTo(5);
    assertThat(hosts.leader().endOfEpoch(epoch)).isEqualTo(new EpochEnd(epoch, 45));
  }

  @Test
  void aWipedReplicaIsRefilledFromALogThatHasNoRecordsLeft() throws IOException {
    hosts.write(0, 15);
    hosts.leader().deleteBefore(15, TIMEOUT).join();
    hosts.stop(3);
    Damage.delete(hosts.directory(3));
    hosts.restart(3);

    hosts.awaitInSync(LOG, List.of(1, 2, 3));
    hosts.leader().handOverTo(3).join();
    assertThat(hosts.leader().append(TestBatches.of(15), ALL).join()).isEqualTo(15);
  }

  @Test
  void aDamagedSegmentThatTheOthersHaveDeletedIsDeletedToo() throws IOException {
    hosts.write(0, 25);
    hosts.awaitEverywhere(range(0, 25));
    hosts.stop(3);
    Damage.SEGMENT_CUT.harm.to(hosts.directory(3));
    hosts.leader().deleteBefore(12, TIMEOUT).join();
    await().until(() -> hosts.log(2).startOffset() == 12);
    hosts.start(3);

    hosts.awaitInSync(LOG, List.of(1, 2, 3));
    hosts.awaitEverywhere(range(12, 25));
    assertThat(hosts.beyondRepair).isEmpty();
  }

  @Test
  void recordsCanBeDeletedWhenTheFollowersDisksAreFull() {
    hosts.write(0, 25);
    hosts.awaitEverywhere(range(0, 25));
    hosts.disk(2).fill();
    hosts.disk(3).fill();
    AppendOptions briefly = new AppendOptions(Acks.ALL, 1, Duration.ofMillis(200));
    await()
        .until(
            () ->
                hosts
                    .leader()
                    .append(TestBatches.of(25), briefly)
                    .handle((offset, refusal) -> refusal != null)
                    .join());

    assertThat(hosts.leader().deleteBefore(20, TIMEOUT).join()).isEqualTo(20);
  }

  @Test
  void aDiskWithNoRoomEvenForACheckpointIsFreedAndComesThroughAPowerCut() throws IOException {
    hosts.write(0, 45);
    hosts.awaitEverywhere(range(0, 45));
    hosts.runningIds().forEach(id -> hosts.disk(id).fill());
    hosts.leader().deleteBefore(40, TIMEOUT).join();
    hosts.runningIds().forEach(id -> awaitSegments(id, 40));

    hosts.runningIds().forEach(id -> hosts.disk(id).makeRoom());
    hosts.cutPower(new Random(1), List.of(1, 2, 3));
    hosts.startAll();
    hosts.awaitEverywhere(range(40, 45));
  }

  @Test
  void aFollowerWithAFullDiskDropsWhatTheOthersHaveDeleted() {
    hosts.write(0, 25);
    hosts.awaitEverywhere(range(0, 25));
    hosts.disk(3).fill();
    await().during(Duration.ofMillis(100)).until(() -> hosts.log(3).committedOffset() == 25);
    hosts.write(25, 28);
    hosts.leader().deleteBefore(20, TIMEOUT).join();

    await().until(() -> hosts.log(3).startOffset() == 20);
    awaitSegments(3, 20);
    assertThat(hosts.log(3).committedOffset()).isLessThan(28);
  }
}
