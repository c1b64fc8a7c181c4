package io.flotilla.node.groups.rules;

import io.flotilla.node.groups.GroupDescription;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.GroupSummary;
import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.groups.Position;
import io.flotilla.node.groups.state.GroupStore;
import io.flotilla.node.groups.state.Header;
import io.flotilla.node.groups.state.LiveGroup;
import io.flotilla.node.groups.state.StoredGroup;
import io.flotilla.node.groups.state.StoredOffset;
import io.flotilla.node.metadata.MetadataImage;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells tools about groups, in values that other threads may keep. It changes nothing. */
public final class Reports {
  private final GroupStore store;
  private final Map<String, LiveGroup> live;

  Reports(GroupStore store, Map<String, LiveGroup> live) {
    this.store = store;
    this.live = live;
  }

  public List<GroupSummary> list() {
    return store.all().stream().map(this::summaryOf).toList();
  }

  public GroupDescription describe(String groupId) {
    StoredGroup group = store.existing(groupId);
    Header header = group.header();
    return new GroupDescription(
        summaryOf(group),
        header.generation(),
        header.assignor(),
        List.copyOf(group.members().values()));
  }

  /** Those of one group, or with null of all. */
  public List<Position> positions(@Nullable String groupId, MetadataImage image) {
    List<StoredGroup> groups = groupId == null ? store.all() : List.of(store.group(groupId));
    return groups.stream().flatMap(group -> positionsOf(group, image)).toList();
  }

  GroupSummary summaryOf(StoredGroup stored) {
    LiveGroup group = live.get(stored.id());
    Header header = stored.header();
    return new GroupSummary(
        stored.id(),
        header.type(),
        group == null ? GroupState.EMPTY : group.state(),
        header.protocolType());
  }

  private Stream<Position> positionsOf(StoredGroup stored, MetadataImage image) {
    LiveGroup group = live.get(stored.id());
    Map<PartitionId, Member> owners = group == null ? Map.of() : group.owners(image);
    return Stream.concat(stored.offsets().keySet().stream(), owners.keySet().stream())
        .distinct()
        .filter(partition -> partition.findIn(image) != null)
        .map(
            partition -> {
              StoredOffset offset = stored.offsets().get(partition);
              Member owner = owners.get(partition);
              // Tools commit -1 to say that there is no offset.
              long committed = offset == null ? -1 : offset.committed().offset();
              return new Position(
                  stored.id(),
                  partition,
                  committed < 0 ? OptionalLong.empty() : OptionalLong.of(committed),
                  owner == null ? null : new Position.Owner(owner.id(), owner.identity()));
            });
  }
}
