package io.flotilla.client.produce;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.client.Compression;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.NewRecord;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.Receipt;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.batch.BatchBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each batch has one record, and is shown as its epoch and its sequence number. */
class LaneTest {
  private static final int EPOCH_POSITION = 51;

  private final Semaphore memory = new Semaphore(0);
  private final Lane lane =
      new Lane(new TopicPartition("t", 0), ProducerOptions.defaults(), memory, this::seal);
  private boolean codecFails;
  private final List<PendingBatch> batches = new ArrayList<>();
  private long nowNanos = System.nanoTime();

  @BeforeEach
  void writeTheFirstOfEightBatches() {
    for (int i = 0; i < 8; i++) {
      lane.add(NewRecord.of("t", "x"), 50, 1, 0, new CompletableFuture<>());
    }
    batches.addAll(lane.unfinished());
    assertThat(departures("old")).as("until one is written").containsExactly("0/0");
    lane.written(batches.get(0));
    assertThat(departures("old")).containsExactly("0/1", "0/2", "0/3", "0/4", "0/5");
  }

  @Test
  void aNewLeaderGetsNothingWhileTheOldOneMayStillAnswer() {
    lane.written(batches.get(1));

    assertThat(departures("new")).isEmpty();
  }

  @Test
  void batchesInDoubtGoAgainUnchangedAndOneAtATime() {
    fail(1, 5, Reason.UNREACHABLE, true, true);

    assertThat(departures("new")).containsExactly("0/1");
    lane.written(batches.get(1));
    assertThat(departures("new")).containsExactly("0/2");
  }

  @Test
  void batchesBehindARetriedOneKeepTheirNumbers() {
    fail(1, 1, Reason.NOT_ENOUGH_REPLICAS, true, false);
    fail(2, 5, Reason.OUT_OF_SEQUENCE, false, false);

    assertThat(departures("old")).containsExactly("0/1");
  }

  @Test
  void batchesBehindARefusedOneStartANewEpoch() {
    assertThat(fail(1, 1, Reason.RECORD_TOO_LARGE, false, false)).containsExactly(batches.get(1));
    assertThat(fail(2, 5, Reason.OUT_OF_SEQUENCE, false, false)).isEmpty();

    assertThat(departures("old")).containsExactly("1/0");
  }

  @Test
  void batchesInDoubtBehindOneThatWasGivenUpAreNotRenumbered() {
    fail(1, 5, Reason.UNREACHABLE, true, true);
    lane.remove(batches.get(1)::equals);
    assertThat(departures("new")).containsExactly("0/2");

    assertThat(fail(2, 2, Reason.OUT_OF_SEQUENCE, false, false))
        .isEqualTo(batches.subList(2, 6))
        .allMatch(it -> it.inDoubt);
    assertThat(departures("new")).containsExactly("1/0");
  }

  @Test
  void aBatchWhoseCodecFailsIsRefusedAndHoldsNothingUp() {
    batches.subList(1, 6).forEach(lane::written);
    assertThat(departures("old")).containsExactly("0/6", "0/7");
    batches.subList(6, 8).forEach(lane::written);
    CompletableFuture<Receipt> receipt = new CompletableFuture<>();
    lane.add(NewRecord.of("t", "x"), 50, 1, 80, receipt);
    lane.add(NewRecord.of("t", "x"), 50, 1, 0, new CompletableFuture<>());

    codecFails = true;
    assertThat(departures("old")).isEmpty();
    codecFails = false;

    assertThat(receipt)
        .failsWithin(Duration.ZERO)
        .withThrowableThat()
        .havingCause()
        .withMessageContaining("no zstd here")
        .matches(it -> !((FlotillaException) it).isOutcomeUnknown());
    assertThat(memory.availablePermits()).isEqualTo(80);
    assertThat(departures("new")).containsExactly("0/9");
  }

  private void seal(BatchBuilder records) {
    if (codecFails) {
      throw new UnsatisfiedLinkError("no zstd here");
    }
    records.seal(Compression.NONE);
  }

  private List<PendingBatch> fail(
      int first, int last, Reason reason, boolean retriable, boolean inDoubt) {
    FlotillaException failure = new FlotillaException(reason, "", retriable, inDoubt);
    return batches.subList(first, last + 1).stream()
        .flatMap(it -> lane.failed(it, failure, nowNanos).stream())
        .toList();
  }

  private List<String> departures(String leader) {
    nowNanos += SECONDS.toNanos(1);
    return Stream.generate(() -> lane.depart(leader, 7, 0, nowNanos))
        .takeWhile(Objects::nonNull)
        .map(it -> it.bytes().getShort(EPOCH_POSITION) + "/" + it.batch().sequence)
        .toList();
  }
}
