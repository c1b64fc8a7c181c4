package io.flotilla.chaos.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.fault.Target;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScheduleTest {
  private static List<Step> steps(Suite suite, long seed, int count) {
    return Stream.generate(new Schedule(suite, seed)::next).limit(count).toList();
  }

  @Test
  void theSeedFixesTheSchedule() {
    assertThat(steps(Suite.MIXED, 7, 200))
        .isEqualTo(steps(Suite.MIXED, 7, 200))
        .isNotEqualTo(steps(Suite.MIXED, 8, 200));
  }

  @ParameterizedTest
  @MethodSource("suites")
  void eachFaultComesUpBeforeAnyComesUpAgain(Suite suite) {
    assertThat(steps(suite, 1, suite.faults().size()))
        .extracting(Step::fault)
        .containsExactlyInAnyOrderElementsOf(suite.faults());
  }

  @ParameterizedTest
  @MethodSource("suites")
  void fiveRoundsAimEachFaultAtEachOfItsTargets(Suite suite) {
    List<Step> steps =
        steps(new Suite(suite.name(), suite.faults(), false), 1, 5 * suite.faults().size());

    for (Fault fault : suite.faults()) {
      assertThat(steps.stream().filter(step -> step.fault().equals(fault)).map(Step::target))
          .hasSameElementsAs(fault.targets());
    }
  }

  @Test
  void onlyTheMixedSuiteStrikesDuringAnotherFault() {
    assertThat(Suite.PLAIN.stream().flatMap(suite -> steps(suite, 1, 100).stream()))
        .allMatch(step -> step.guest().isEmpty());
    assertThat(steps(Suite.MIXED, 1, 100))
        .filteredOn(step -> step.guest().isPresent())
        .isNotEmpty()
        .allMatch(step -> step.fault().mixing() == Fault.Mixing.HOST)
        .allMatch(step -> step.guest().orElseThrow().fault().mixing() == Fault.Mixing.GUEST);
  }

  @Test
  void damageIsNeverAimedAtAMajority() {
    assertThat(steps(Suite.named("damage").orElseThrow(), 1, 100))
        .extracting(Step::target)
        .doesNotContain(Target.MAJORITY, Target.ALL);
  }

  static List<Suite> suites() {
    return Suite.ALL;
  }
}
