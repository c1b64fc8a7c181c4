package io.flotilla.node.groups.state;

import io.flotilla.node.groups.GroupException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The stored groups of one partition of the offsets topic, within a bound on their memory. */
public final class GroupStore {
  public static final String FULL = "The coordinator's share of group.memory.max.bytes is spent.";

  private final Map<String, StoredGroup> groups = new HashMap<>();
  private final long maxBytes;
  private long bytes;

  public GroupStore(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** The group as it is now. One that does not exist is blank, and no event will change that. */
  public StoredGroup group(String groupId) {
    StoredGroup group = groups.get(groupId);
    return group == null ? new StoredGroup(groupId) : group;
  }

  public StoredGroup existing(String groupId) {
    StoredGroup group = groups.get(groupId);
    if (group == null) {
      throw new GroupException(
          GroupException.Reason.UNKNOWN_GROUP, "Group " + groupId + " does not exist.");
    }
    return group;
  }

  public List<StoredGroup> all() {
    return List.copyOf(groups.values());
  }

  public boolean hasRoomFor(GroupEvent.OffsetSet event) {
    StoredGroup group = group(event.groupId());
    return hasRoomFor(group.growthBy(event), !group.offsets().containsKey(event.partition()));
  }

  /** What exists may grow a quarter past the bound, so that running groups can still rebalance. */
  boolean hasRoomFor(long growth, boolean isNew) {
    return growth <= 0 || bytes + growth - (isNew ? 0 : maxBytes / 4) <= maxBytes;
  }

  public void apply(GroupEvent event) {
    StoredGroup group = groups.get(event.groupId());
    if (group == null) {
      group = new StoredGroup(event.groupId());
      groups.put(group.id(), group);
      bytes += Footprint.ofGroup(group.id());
    }
    bytes += group.growthBy(event);
    group.apply(event);
    if (!group.exists()) {
      groups.remove(group.id());
      bytes -= Footprint.ofGroup(group.id());
    }
  }
}
