package io.flotilla.node.groups.state;

import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.GroupType;

/**
 * What is stored of a group as a whole.
 *
 * @param state never RECONCILING, which follows from the members
 * @param generation or the group's epoch, in the consumer protocol
 * @param leaderId the classic member that assigns, or empty
 * @param sinceMillis the time of day at which this was stored
 */
public record Header(
    GroupType type,
    GroupState state,
    String protocolType,
    int generation,
    String assignor,
    String leaderId,
    long sinceMillis) {
  /** The protocol type of consumers, in both protocols. */
  public static final String CONSUMER = "consumer";

  /** That of a group which has never had a member. It is not stored. */
  public static final Header BLANK =
      new Header(GroupType.CLASSIC, GroupState.EMPTY, "", 0, "", "", 0);

  public Header in(GroupState next, long nowMillis) {
    return new Header(type, next, protocolType, generation, assignor, leaderId, nowMillis);
  }

  public Header ledBy(String memberId) {
    return new Header(type, state, protocolType, generation, assignor, memberId, sinceMillis);
  }

  /** The header of an empty group that a first member takes over. The generations go on. */
  public Header takenOver(GroupType nextType, String nextProtocolType) {
    return new Header(nextType, state, nextProtocolType, generation, "", "", sinceMillis);
  }

  public Header nextGeneration(GroupState next, String nextAssignor, long nowMillis) {
    return new Header(type, next, protocolType, generation + 1, nextAssignor, "", nowMillis);
  }
}
