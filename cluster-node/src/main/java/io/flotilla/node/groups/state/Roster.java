package io.flotilla.node.groups.state;

import static java.util.Objects.requireNonNull;

import io.flotilla.node.coordinator.Step;
import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.GroupException.Reason;
import io.flotilla.node.groups.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One group's members and their sessions, as both protocols keep them. Sessions are not stored: a
 * new coordinator gives every member a whole one, so a failover expels nobody.
 */
public final class Roster<M extends Member> {
  private static final Logger LOG = LoggerFactory.getLogger(Roster.class);

  private final GroupStore store;
  private final String groupId;
  private final Class<M> type;
  private final int maxMembers;
  private final ToIntFunction<M> sessionTimeoutMillis;
  private final Map<String, Long> sessionEnds = new HashMap<>();

  public Roster(
      GroupStore store,
      String groupId,
      Class<M> type,
      int maxMembers,
      ToIntFunction<M> sessionTimeoutMillis) {
    this.store = store;
    this.groupId = groupId;
    this.type = type;
    this.maxMembers = maxMembers;
    this.sessionTimeoutMillis = sessionTimeoutMillis;
  }

  public String groupId() {
    return groupId;
  }

  public Header header() {
    return stored().header();
  }

  public int size() {
    return stored().members().size();
  }

  /** In the order of their ids. */
  public List<M> all() {
    return stored().members().values().stream().map(type::cast).toList();
  }

  public @Nullable M find(String memberId) {
    return type.cast(stored().members().get(memberId));
  }

  public @Nullable M findInstance(@Nullable String instanceId) {
    String memberId = instanceId == null ? null : stored().memberIdOf(instanceId);
    return memberId == null ? null : find(memberId);
  }

  /**
   * The member that a caller says it is. Of two with one instance id, the later fences the other.
   */
  public M identify(String memberId, @Nullable String instanceId) {
    M member = instanceId == null ? find(memberId) : findInstance(instanceId);
    if (member == null) {
      throw unknownMember(groupId);
    }
    if (!member.id().equals(memberId)) {
      throw fencedInstance();
    }
    return member;
  }

  /** Those that exist, each once, and the refusal for each other. An instance id alone will do. */
  public List<M> identifyAll(List<Claim> claims, Map<Claim, GroupException> refusals) {
    Map<String, M> found = new LinkedHashMap<>();
    for (Claim claim : claims) {
      M member = claim.memberId().isEmpty() ? findInstance(claim.instanceId()) : null;
      try {
        member = member != null ? member : identify(claim.memberId(), claim.instanceId());
        found.put(member.id(), member);
      } catch (GroupException refusal) {
        refusals.put(claim, refusal);
      }
    }
    return List.copyOf(found.values());
  }

  public static GroupException unknownMember(String groupId) {
    return new GroupException(Reason.UNKNOWN_MEMBER, "Group " + groupId + " has no such member.");
  }

  public static GroupException fencedInstance() {
    return new GroupException(
        Reason.FENCED_INSTANCE, "Another member has joined with this group.instance.id.");
  }

  /**
   * Refuses a new or changed member that would pass a limit. It may replace one of another id.
   *
   * @param newPartitions how many more the coordinator would have to assign
   */
  public void checkRoomFor(M member, @Nullable M replaced, long newPartitions) {
    if (replaced == null && size() >= maxMembers) {
      throw new GroupException(
          Reason.GROUP_FULL, "Group " + groupId + " has its limit of " + maxMembers + " members.");
    }
    checkGrowth(
        Footprint.of(member) - Footprint.of(replaced) + Footprint.ofAssigned(newPartitions),
        replaced == null);
  }

  /** Refuses changes to members that would pass a limit on memory. */
  public void checkRoomForAll(List<M> changed) {
    checkGrowth(
        changed.stream().mapToLong(it -> Footprint.of(it) - Footprint.of(find(it.id()))).sum(),
        false);
  }

  private void checkGrowth(long growth, boolean forNewcomer) {
    StoredGroup group = stored();
    if (growth > 0 && group.memberBytes() + growth > GroupLimits.MAX_MEMBER_BYTES) {
      throw new GroupException(
          Reason.GROUP_FULL,
          "The members of group %s would take more than %d bytes."
              .formatted(groupId, GroupLimits.MAX_MEMBER_BYTES));
    }
    if (!store.hasRoomFor(growth, forNewcomer)) {
      throw new GroupException(Reason.GROUP_FULL, GroupStore.FULL);
    }
  }

  public void put(Header header, Step<GroupEvent> step) {
    step.emit(new GroupEvent.HeaderSet(groupId, header));
  }

  /** Stores a member, unless it is unchanged. */
  public void put(M member, Step<GroupEvent> step) {
    if (!member.equals(find(member.id()))) {
      step.emit(new GroupEvent.MemberSet(groupId, member.id(), member));
    }
  }

  public void remove(M member, Step<GroupEvent> step) {
    sessionEnds.remove(member.id());
    step.emit(new GroupEvent.MemberSet(groupId, member.id(), null));
  }

  /** Logs why members are removed against their will. */
  public void logRemoval(List<M> members, String cause) {
    members.forEach(it -> LOG.info("Member {} is out of group {}: {}.", it.id(), groupId, cause));
  }

  public void renewSession(M member, Step<GroupEvent> step) {
    sessionEnds.put(member.id(), step.uptimeMillis() + sessionTimeoutMillis.applyAsInt(member));
  }

  /** The members whose sessions have run out. */
  public List<M> silent(Step<GroupEvent> step) {
    return overdue(sessionEnds, step);
  }

  /** The members whose deadlines, given in uptime by member id, have passed. */
  public List<M> overdue(Map<String, Long> deadlines, Step<GroupEvent> step) {
    List<M> overdue = new ArrayList<>();
    deadlines.forEach(
        (memberId, deadline) -> {
          if (deadline <= step.uptimeMillis()) {
            overdue.add(requireNonNull(find(memberId)));
          }
        });
    return overdue;
  }

  private StoredGroup stored() {
    return store.group(groupId);
  }
}
