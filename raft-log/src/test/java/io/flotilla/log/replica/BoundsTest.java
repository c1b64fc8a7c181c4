package io.flotilla.log.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.entry.EntryId;
import io.flotilla.log.message.Message;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundsTest {
  private static Message.Standing sound(long term, long lastTerm, long lastIndex) {
    return new Message.Standing(0, term, new EntryId(lastTerm, lastIndex), false);
  }

  private static Message.Standing wiped() {
    return new Message.Standing(0, 0, EntryId.NONE, true);
  }

  @Test
  void theHighestTermAndTheMostUpToDateLogCountWhoeverHasThem() {
    assertThat(Bounds.of(List.of(wiped(), sound(9, 2, 80), sound(4, 3, 50))))
        .contains(new Bounds(9, new EntryId(3, 50)));
  }

  @ParameterizedTest(name = "{1} wiped of {0}: {2}")
  @CsvSource({
    "1, 1, false",
    "2, 1, true",
    "2, 2, false",
    "3, 1, true",
    "3, 2, false",
    "4, 2, true",
    "5, 2, true",
    "5, 3, false"
  })
  void everyMajorityMustHaveAMemberThatRemembers(int members, int wiped, boolean bounded) {
    List<Message.Standing> standings =
        IntStream.range(0, members).mapToObj(i -> i < wiped ? wiped() : sound(1, 1, 1)).toList();

    assertThat(Bounds.of(standings).isPresent()).isEqualTo(bounded);
  }
}
