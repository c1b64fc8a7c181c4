package io.flotilla.node.groups;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a member of the consumer protocol reports. A field that is null, or -1, has not changed.
 *
 * @param memberId empty to have the coordinator choose one
 * @param epoch the member's, or one of the constants
 * @param owned the partitions that it is reading
 */
public record ConsumerHeartbeat(
    String memberId,
    int epoch,
    Identity identity,
    @Nullable String rackId,
    int rebalanceTimeoutMillis,
    @Nullable Set<String> topics,
    @Nullable String pattern,
    @Nullable String assignor,
    @Nullable Set<PartitionId> owned) {
  public static final int JOIN = 0;
  public static final int LEAVE = -1;

  /** A static member stops, and its partitions wait for it until its session runs out. */
  public static final int STEP_OUT = -2;

  /** A client leaves nothing out when it joins, and after any failure. */
  public boolean isFull() {
    return rebalanceTimeoutMillis != -1 && (topics != null || pattern != null) && owned != null;
  }
}
