package io.flotilla.node.groups.state;

import static java.util.Objects.requireNonNullElse;

import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.PartitionId;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that is stored of one group. Only its {@link GroupStore} changes it. */
public final class StoredGroup {
  private final String id;
  private final Map<String, Member> members = new TreeMap<>();
  private final Map<String, String> memberIdsByInstance = new HashMap<>();
  private final Map<PartitionId, StoredOffset> offsets = new HashMap<>();
  private Header header = Header.BLANK;
  private long memberBytes;

  StoredGroup(String id) {
    this.id = id;
  }

  public String id() {
    return id;
  }

  public Header header() {
    return header;
  }

  /** By id, in the order of the ids. */
  public Map<String, Member> members() {
    return Collections.unmodifiableMap(members);
  }

  public Map<PartitionId, StoredOffset> offsets() {
    return Collections.unmodifiableMap(offsets);
  }

  /** A group exists for as long as anything is stored of it. */
  public boolean exists() {
    return !offsets.isEmpty() || !members.isEmpty() || !header.equals(Header.BLANK);
  }

  @Nullable String memberIdOf(String instanceId) {
    return memberIdsByInstance.get(instanceId);
  }

  long memberBytes() {
    return memberBytes;
  }

  /** How much more memory the group would take after an event. */
  long growthBy(GroupEvent event) {
    if (event instanceof GroupEvent.OffsetSet set) {
      return Footprint.of(set.offset()) - Footprint.of(offsets.get(set.partition()));
    }
    if (event instanceof GroupEvent.MemberSet set) {
      return Footprint.of(set.member()) - Footprint.of(members.get(set.memberId()));
    }
    return 0;
  }

  void apply(GroupEvent event) {
    if (event instanceof GroupEvent.OffsetSet set) {
      offsets.compute(set.partition(), (partition, old) -> set.offset());
    } else if (event instanceof GroupEvent.MemberSet set) {
      memberBytes += growthBy(set);
      setMember(set.memberId(), set.member());
    } else {
      header = requireNonNullElse(((GroupEvent.HeaderSet) event).header(), Header.BLANK);
    }
  }

  private void setMember(String memberId, @Nullable Member member) {
    Member old = member == null ? members.remove(memberId) : members.put(memberId, member);
    if (old != null && old.identity().instanceId() != null) {
      memberIdsByInstance.remove(old.identity().instanceId(), memberId);
    }
    if (member != null && member.identity().instanceId() != null) {
      memberIdsByInstance.put(member.identity().instanceId(), memberId);
    }
  }
}
