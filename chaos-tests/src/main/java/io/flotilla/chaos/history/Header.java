package io.flotilla.chaos.history;

/**
 * The first line of a history: what was run.
 *
 * @param partitions how many there are; events name them by the keys 0 to {@code partitions - 1}
 * @param recoveryBoundMillis how soon after the final healing every partition must serve again
 */
public record Header(
    Workload workload,
    ClientChoice client,
    String suite,
    long seed,
    Acks acks,
    int nodes,
    int partitions,
    long recoveryBoundMillis) {
  private static final int MAX_PARTITIONS = 100_000;

  public Header {
    if (nodes < 1 || partitions < 1 || recoveryBoundMillis < 1) {
      throw new IllegalArgumentException(
          "nodes, partitions and recoveryBoundMillis must be positive");
    }
    if (partitions > MAX_PARTITIONS) {
      throw new IllegalArgumentException("partitions must be at most " + MAX_PARTITIONS);
    }
  }
}
