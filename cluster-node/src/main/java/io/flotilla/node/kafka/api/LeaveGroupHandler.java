package io.flotilla.node.kafka.api;

import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.kafka.wire.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupResponseData.MemberResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;

/** Removes members, at their own wish or a tool's. */
final class LeaveGroupHandler extends Handler<LeaveGroupRequestData> {
  private static final int FIRST_VERSION_WITH_MANY_MEMBERS = 3;

  private final Groups groups;

  LeaveGroupHandler(Groups groups) {
    super(ApiKeys.LEAVE_GROUP, LeaveGroupRequestData.class, 0, 5);
    this.groups = groups;
  }

  @Override
  CompletableFuture<LeaveGroupResponseData> answer(LeaveGroupRequestData body, Request request) {
    boolean many = request.version() >= FIRST_VERSION_WITH_MANY_MEMBERS;
    List<Claim> leavers =
        many
            ? body.members().stream()
                .map(it -> new Claim(it.memberId(), it.groupInstanceId(), -1))
                .toList()
            : List.of(new Claim(body.memberId(), null, -1));
    return groups
        .leave(body.groupId(), leavers)
        .thenApply(
            refusals -> {
              List<MemberResponse> members =
                  leavers.stream().map(it -> replyFor(it, refusals.get(it))).toList();
              return many
                  ? new LeaveGroupResponseData().setMembers(members)
                  : new LeaveGroupResponseData().setErrorCode(members.get(0).errorCode());
            })
        .exceptionally(
            failure -> new LeaveGroupResponseData().setErrorCode(Refusal.of(failure).code()));
  }

  private static MemberResponse replyFor(Claim leaver, @Nullable GroupException refusal) {
    return new MemberResponse()
        .setMemberId(leaver.memberId())
        .setGroupInstanceId(leaver.instanceId())
        .setErrorCode(Refusal.codeOf(refusal));
  }
}
