package io.flotilla.bench.work;

import java.util.List;
import java.util.function.Function;

/** A named measurement. It leaves every node running, and none of its topics. */
public record Workload(
    String name, Phase phase, String description, Function<Stage, List<Figure>> body) {
  /** When in a cluster's life a workload runs. */
  public enum Phase {
    /** Once, before anything else has run. */
    COLD,
    /** In every pass, and first to warm up. */
    STEADY,
    /** Once, at the end: it takes long, or leaves a node cold. */
    LAST
  }
}
