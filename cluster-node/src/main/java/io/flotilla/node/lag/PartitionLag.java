package io.flotilla.node.lag;

import io.flotilla.node.groups.Position;
import org.jspecify.annotations.Nullable;

/**
 * One group in one partition.
 *
 * @param extent null if the partition has no leader that answers
 * @param lag null then too, and if the group has committed no offset
 */
public record PartitionLag(
    String topic, Position position, @Nullable Extent extent, @Nullable Lag lag) {}
