package io.flotilla.node.groups;

import java.util.List;

/** The answer to a {@link JoinRequest}. */
public sealed interface JoinResult {
  String memberId();

  /** The client is to join again with this id, so that a retry makes no second member. */
  record ComeAgain(String memberId) implements JoinResult {}

  /**
   * The member is in this generation.
   *
   * @param members all of them for the leader, and none for the others
   * @param skipAssignment whether the assignments stand, although this member leads
   */
  record Joined(
      String memberId,
      int generation,
      String protocolType,
      String protocol,
      String leaderId,
      List<ClassicMember> members,
      boolean skipAssignment)
      implements JoinResult {}
}
