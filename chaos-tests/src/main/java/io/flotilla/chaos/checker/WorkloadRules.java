package io.flotilla.chaos.checker;

import io.flotilla.chaos.history.Event;
import java.util.List;

/** What one workload adds to the rules that all share, and which of their cases it takes over. */
interface WorkloadRules {
  /** The rules of a log that keeps everything: no more than the shared ones. */
  WorkloadRules NONE = new WorkloadRules() {};

  /** Sees each event, after the shared rules have. */
  default void on(long timeMicros, Event event) {}

  /** Whether these rules judge a gap that a reader passed over. If not, it is a skipped poll. */
  default boolean takesGap(Gap gap) {
    return false;
  }

  /**
   * Whether these rules judge a write at an offset that the final read passed. If not, it is lost.
   */
  default boolean takesUnread(int key, long offset) {
    return false;
  }

  /** Judges what needs the whole history, and returns how much of the workload's own happened. */
  default List<Totals.Count> finish(List<Fault> faults) {
    return List.of();
  }
}
