package io.flotilla.chaos.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.history.Event;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClientsTest {
  private static List<Event.Send> sends(long seed, int process) {
    return Stream.generate(new Generator(seed, process, 6)::nextSend).limit(100).toList();
  }

  @Test
  void theSeedFixesTheSendsAndNoValueIsUsedTwice() {
    assertThat(sends(7, 0)).isEqualTo(sends(7, 0)).isNotEqualTo(sends(8, 0));
    assertThat(Stream.concat(sends(7, 0).stream(), sends(7, 1).stream()).map(Event.Send::value))
        .doesNotHaveDuplicates();
  }

  @Test
  void aKeyServesOnlyOnceNewSendsOfEveryProducerAreAcknowledgedAndRead() {
    Progress progress = new Progress(2);
    List<Event.Send> old = List.of(new Event.Send(0, 1, 2), new Event.Send(1, 1, 3));
    old.forEach(progress::sent);
    IntPredicate served = progress.servedFromNow();

    old.forEach(progress::acknowledge);
    progress.read(Event.Run.of(1, 0, 2, 3));
    assertThat(served.test(1)).isFalse();

    progress.acknowledge(new Event.Send(0, 1, 4));
    progress.acknowledge(new Event.Send(1, 1, 5));
    progress.read(Event.Run.of(1, 2, 4));
    assertThat(served.test(1)).isFalse();

    progress.read(Event.Run.of(1, 3, 5));
    assertThat(served.test(1)).isTrue();
    assertThat(served.test(0)).isFalse();
  }
}
