package io.flotilla.node.lag;

import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.Position;
import java.util.List;

/** What one node asks another in order to compute lag. */
sealed interface LagCall {
  /** Asks a coordinator for the positions of one group. */
  record Positions(String groupId) implements LagCall {}

  /** Asks a leader for the extent that each probe sees. */
  record Extents(List<Probe> probes) implements LagCall {}

  /**
   * An offset in a partition.
   *
   * @param offset -1 if the group has none
   */
  record Probe(PartitionId partition, long offset) {
    static Probe of(Position position) {
      return new Probe(position.partition(), position.committedOffset().orElse(-1));
    }

    Probe notBefore(long startOffset) {
      return new Probe(partition, Math.max(offset, startOffset));
    }
  }
}
