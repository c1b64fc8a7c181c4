package io.flotilla.node.groups;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Where a group stands in one partition.
 *
 * @param committedOffset empty if the group has not committed one
 * @param owner null if no member has the partition
 */
public record Position(
    String groupId, PartitionId partition, OptionalLong committedOffset, @Nullable Owner owner) {
  /** The member that reads a partition. */
  public record Owner(String memberId, Identity identity) {}
}
