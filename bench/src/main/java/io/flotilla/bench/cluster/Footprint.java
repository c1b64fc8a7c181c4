package io.flotilla.bench.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The mean over a cluster's running nodes of what they hold now. It is read from Linux's /proc. */
public record Footprint(double residentMegabytes, double threads) {
  public static Footprint of(Brokers brokers) {
    List<ProcessHandle> nodes = brokers.processes();
    return new Footprint(mean(nodes, "VmRSS:") * 1024 / 1e6, mean(nodes, "Threads:"));
  }

  private static double mean(List<ProcessHandle> nodes, String field) {
    return nodes.stream()
        .flatMap(node -> status(node).stream())
        .filter(line -> line.startsWith(field))
        .mapToLong(line -> Long.parseLong(line.substring(field.length()).replace("kB", "").strip()))
        .average()
        .orElseThrow();
  }

  private static List<String> status(ProcessHandle node) {
    try {
      return Files.readAllLines(Path.of("/proc/" + node.pid() + "/status"));
    } catch (IOException e) {
      throw new BenchException("Memory can be measured on Linux only (" + e + ").", e);
    }
  }
}
