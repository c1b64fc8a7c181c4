package io.flotilla.bench.cluster;

import java.util.List;

/** The time since it was made, and the CPU time that a cluster's nodes have taken in it. */
public final class Stopwatch {
  private final List<ProcessHandle> nodes;
  private final double cpuSecondsBefore;
  private final long startNanos = System.nanoTime();

  public Stopwatch(Brokers brokers) {
    nodes = brokers.processes();
    cpuSecondsBefore = cpuSecondsSoFar();
  }

  public double seconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  public double cpuSeconds() {
    return cpuSecondsSoFar() - cpuSecondsBefore;
  }

  private double cpuSecondsSoFar() {
    return nodes.stream()
        .map(
            node ->
                node.info()
                    .totalCpuDuration()
                    .orElseThrow(() -> new BenchException("A node has ended.")))
        .mapToDouble(cpu -> cpu.toNanos() / 1e9)
        .sum();
  }
}
