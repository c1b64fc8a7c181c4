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
    String evidence) {}
