package io.flotilla.node.groups;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link ConsumerHeartbeat}.
 *
 * @param assignment the partitions to read from now on; null if they have not changed
 */
public record Guidance(
    String memberId,
    int epoch,
    int heartbeatIntervalMillis,
    @Nullable Set<PartitionId> assignment) {}
