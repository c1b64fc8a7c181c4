package io.flotilla.chaos.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Workload;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.NotEnoughReplicasAfterAppendException;
import org.apache.kafka.common.errors.NotLeaderOrFollowerException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DriversTest {
  @ParameterizedTest
  @EnumSource
  void anErrorThatLeavesTheOutcomeOpenIsNeverAFailure(Acks acks) {
    assertThat(
            List.of(
                new TimeoutException(),
                new NetworkException(),
                new NotLeaderOrFollowerException(),
                new NotEnoughReplicasAfterAppendException("")))
        .allMatch(error -> KafkaSink.outcome(1, error, acks) instanceof Event.SendInfo);
  }

  @Test
  void aRefusalIsAFailureOnlyIfThereWasNoEarlierAttempt() {
    Exception refusal = new KafkaStorageException();

    assertThat(KafkaSink.outcome(1, refusal, Acks.LEADER)).isInstanceOf(Event.SendFail.class);
    assertThat(KafkaSink.outcome(1, refusal, Acks.ALL)).isInstanceOf(Event.SendInfo.class);
  }

  @Test
  void flotillasClientIsTakenAtItsWord() {
    assertThat(FlotillaSink.outcome(1, new FlotillaException(Reason.TIMED_OUT, "", true, false)))
        .isInstanceOf(Event.SendFail.class);
    assertThat(FlotillaSink.outcome(1, new FlotillaException(Reason.NOT_LEADER, "", true, true)))
        .isInstanceOf(Event.SendInfo.class);
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 0, 1})
  void withBothLibrariesNeighboursUseDifferentOnes(long seed) {
    Load load =
        new Load(
            Workload.APPEND,
            ClientChoice.BOTH,
            "a:1",
            "a:2",
            "t",
            1,
            Acks.ALL,
            1,
            seed,
            Duration.ZERO);

    assertThat(List.of(Driver.of(load, 0), Driver.of(load, 1)))
        .containsExactlyInAnyOrder(new KafkaDriver(load), new FlotillaDriver(load));
  }
}
