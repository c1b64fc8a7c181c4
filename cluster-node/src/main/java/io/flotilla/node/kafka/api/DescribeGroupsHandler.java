package io.flotilla.node.kafka.api;

import io.flotilla.node.groups.ClassicMember;
import io.flotilla.node.groups.GroupDescription;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.GroupType;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.outcome.Parts;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroup;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroupMember;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Describes classic groups, and those that only have offsets. */
final class DescribeGroupsHandler extends Handler<DescribeGroupsRequestData> {
  private static final int FIRST_VERSION_WITH_UNKNOWN_GROUP = 6;

  private final Groups groups;

  DescribeGroupsHandler(Groups groups) {
    super(ApiKeys.DESCRIBE_GROUPS, DescribeGroupsRequestData.class, 0, 6);
    this.groups = groups;
  }

  @Override
  CompletableFuture<DescribeGroupsResponseData> answer(
      DescribeGroupsRequestData body, Request request) {
    return Parts.all(
            body.groups().stream()
                .distinct()
                .map(it -> describe(it, body, request.version()))
                .toList())
        .thenApply(new DescribeGroupsResponseData()::setGroups);
  }

  private CompletableFuture<DescribedGroup> describe(
      String groupId, DescribeGroupsRequestData body, short version) {
    return groups
        .describe(groupId)
        .thenApply(group -> replyFor(GroupWords.requireType(group, GroupType.CLASSIC)))
        .exceptionally(failure -> failed(Refusal.of(failure), version))
        .thenApply(
            it ->
                body.includeAuthorizedOperations() && it.errorCode() == Errors.NONE.code()
                    ? it.setAuthorizedOperations(Operations.ON_GROUP)
                    : it)
        .thenApply(described -> described.setGroupId(groupId));
  }

  /** Only a stable group has a protocol and assignments to show. */
  private static DescribedGroup replyFor(GroupDescription group) {
    boolean stable = group.summary().state() == GroupState.STABLE;
    DescribedGroup reply =
        new DescribedGroup()
            .setGroupState(GroupWords.of(group.summary().state()))
            .setProtocolType(group.summary().protocolType())
            .setProtocolData(stable ? group.assignor() : "");
    for (Member member : group.members()) {
      DescribedGroupMember described =
          new DescribedGroupMember()
              .setMemberId(member.id())
              .setGroupInstanceId(member.identity().instanceId())
              .setClientId(member.identity().clientId())
              .setClientHost(member.identity().host());
      if (stable && member instanceof ClassicMember classic) {
        described
            .setMemberMetadata(classic.metadataFor(group.assignor()).orElse(Opaque.EMPTY).bytes())
            .setMemberAssignment(classic.assignment().bytes());
      }
      reply.members().add(described);
    }
    return reply;
  }

  private static DescribedGroup failed(Refusal refusal, short version) {
    boolean unknown = refusal.error() == Errors.GROUP_ID_NOT_FOUND;
    DescribedGroup reply = new DescribedGroup().setGroupState(unknown ? GroupWords.DEAD : "");
    if (version >= FIRST_VERSION_WITH_UNKNOWN_GROUP) {
      return reply.setErrorCode(refusal.code()).setErrorMessage(refusal.getMessage());
    }
    return unknown ? reply : reply.setErrorCode(refusal.code());
  }
}
