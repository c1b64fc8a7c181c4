package io.flotilla.chaos.run;

import java.time.Duration;

/** How long a run lasts: it ends after the first step at which all of these have been reached. */
public record Length(Duration time, int steps, int faults, long acknowledged) {
  /** Exactly this many steps of the schedule, however long they take. */
  public static Length ofSteps(int steps) {
    return new Length(Duration.ZERO, steps, 0, 0);
  }

  boolean isReachedBy(Length sofar) {
    return sofar.time.compareTo(time) >= 0
        && sofar.steps >= steps
        && sofar.faults >= faults
        && sofar.acknowledged >= acknowledged;
  }
}
