package io.flotilla.node.groups.state;

import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.PartitionId;
import org.jspecify.annotations.Nullable;

/** Sets one stored value, or with null removes it. */
public sealed interface GroupEvent {
  String groupId();

  /** Sets what is said of the group as a whole. */
  record HeaderSet(String groupId, @Nullable Header header) implements GroupEvent {}

  /** Sets one member. */
  record MemberSet(String groupId, String memberId, @Nullable Member member)
      implements GroupEvent {}

  /** Sets one partition's offset. */
  record OffsetSet(String groupId, PartitionId partition, @Nullable StoredOffset offset)
      implements GroupEvent {}
}
