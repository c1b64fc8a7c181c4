package io.flotilla.chaos.checker;

import java.util.List;

/**
 * One fault of a run, from start to stop.
 *
 * @param stopMicros when it was undone, which is the healing or the end if it had no stop
 * @param seen whether it was seen to take effect
 */
public record Fault(
    String name,
    List<Integer> nodes,
    long startMicros,
    long stopMicros,
    boolean seen,
    String evidence) {
  /** Such as "kill on nodes 1, 3". */
  public String label() {
    return nodes.isEmpty() ? name : name + " on " + Phrases.list("node", nodes);
  }
}
