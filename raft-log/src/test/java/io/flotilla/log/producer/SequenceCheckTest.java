package io.flotilla.log.producer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.TestBatches;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SequenceCheckTest {
  private final ProducerRoom room = new ProducerRoom();
  private final Producers producers = new Producers(Duration.ofMillis(1000), room);
  private final SequenceCheck check = new SequenceCheck(producers);

  private static BatchHeader batch(long producerId, int sequence, int records, long offset) {
    return BatchHeader.at(TestBatches.idempotent(producerId, 0, sequence, records), 0)
        .stamped(offset, 1);
  }

  @Test
  void theLastFiveBatchesAreRemembered() {
    for (int i = 0; i < 6; i++) {
      assertThat(check.accept(batch(7, i, 1, 100 + i))).isEmpty();
    }
    assertThat(check.accept(batch(7, 1, 1, 999))).hasValue(101);
    assertThatThrownBy(() -> check.accept(batch(7, 0, 1, 999)))
        .hasMessage("Producer 7 sent sequence number 0 where 6 comes next.");
  }

  @Test
  void theLastFiveOfEachOfTwoEarlierLeadersOutlastAnyNumberOfLaterBatches() {
    for (int i = 0; i < 400; i++) {
      producers.committed(batch(7, i, 1, i).stamped(1000 + i, 1 + i / 100), 0);
    }

    for (int sequence : List.of(195, 199, 295, 299, 395, 399)) {
      assertThat(check.accept(batch(7, sequence, 1, 0))).hasValue(1000 + sequence);
    }
    assertThat(producers.stateOf(7).batches()).hasSize(15);
  }

  @Test
  void sequenceNumbersWrapToZero() {
    producers.committed(batch(7, Integer.MAX_VALUE - 1, 4, 0), 0);
    assertThat(check.accept(batch(7, 2, 1, 4))).isEmpty();
  }

  @Test
  void aProducerWithoutTimestampsExpiresByTheNodesClockAndThenGoesOn() {
    producers.committed(batch(7, 0, 3, 0), 5000);
    producers.expire(6000);
    assertThat(check.accept(batch(7, 0, 3, 3))).hasValue(0);

    producers.expire(6001);
    assertThat(producers.stateOf(7)).isNull();
    assertThat(check.accept(batch(7, 3, 1, 3))).isEmpty();
    assertThat(check.accept(batch(7, 3, 1, 4))).as("its retry is still spotted").hasValue(3);
  }

  @Test
  void pastTheLimitTheLongestIdleProducerIsForgotten() {
    for (long id = 0; id < ProducerRoom.PER_LOG; id++) {
      producers.committed(batch(id, 0, 1, id), 0);
    }
    producers.committed(batch(0, 1, 1, 20_000), 0);
    producers.committed(batch(50_000, 0, 1, 20_001), 0);
    producers.expire(0);
    assertThat(producers.stateOf(0)).isNotNull();
    assertThat(producers.stateOf(1)).isNull();
    assertThat(producers.stateOf(2)).isNotNull();
  }

  @Test
  void whenTheNodeIsFullOnlyLogsAboveTheirShareForgetAndADeletedLogFreesItsRoom() {
    producers.committed(batch(0, 0, 1, 0), 0);
    List<Producers> crowded =
        Stream.generate(() -> new Producers(Duration.ofDays(1), room)).limit(49).toList();
    for (Producers log : crowded) {
      for (long id = 0; id < ProducerRoom.PER_LOG; id++) {
        log.committed(batch(id, 0, 1, id), 0);
        log.expire(0);
      }
    }
    Producers last = crowded.get(48);
    int share = ProducerRoom.PER_NODE / 50;
    producers.expire(0);

    assertThat(producers.stateOf(0)).isNotNull();
    assertThat(last.stateOf(ProducerRoom.PER_LOG - share)).isNotNull();
    assertThat(last.stateOf(ProducerRoom.PER_LOG - share - 1)).isNull();

    crowded.subList(1, 48).forEach(Producers::close);
    crowded.get(0).expire(0);
    assertThat(crowded.get(0).stateOf(0)).isNotNull();
  }
}
