package io.flotilla.chaos.run;

import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Workload;
import io.flotilla.chaos.schedule.Suite;

/**
 * All that decides a run.
 *
 * @param rate the records to send each second
 */
public record Plan(
    Subject subject,
    Workload workload,
    ClientChoice client,
    Suite suite,
    Acks acks,
    long seed,
    Length length,
    int rate) {
  /** Enough for every node to lead some, and so to have a part in every fault. */
  int partitions() {
    return 2 * subject.size();
  }

  /** A name for the run's folder. */
  String name() {
    String prefix = workload == Workload.APPEND ? "" : workload + "-";
    String infix = client == ClientChoice.BOTH ? "" : "-" + client;
    return prefix + suite.name() + infix + "-acks-" + acks + "-seed-" + seed;
  }
}
