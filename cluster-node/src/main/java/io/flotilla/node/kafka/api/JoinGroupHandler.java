package io.flotilla.node.kafka.api;

import io.flotilla.node.groups.ClassicMember;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.JoinRequest;
import io.flotilla.node.groups.JoinResult;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.kafka.wire.Client;
import io.flotilla.node.kafka.wire.Request;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData.JoinGroupResponseMember;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Enters a member in a classic group's next generation. */
final class JoinGroupHandler extends RoundHandler<JoinGroupRequestData> {
  private static final int FIRST_VERSION_WITH_ID_FIRST = 4;
  private static final int FIRST_VERSION_WITH_NULL_PROTOCOL = 7;
  private static final int FIRST_VERSION_WITH_SKIP = 9;

  private final Groups groups;
  private final Client client;

  JoinGroupHandler(Groups groups, Client client) {
    super(ApiKeys.JOIN_GROUP, JoinGroupRequestData.class, 0, 9);
    this.groups = groups;
    this.client = client;
  }

  @Override
  CompletableFuture<JoinGroupResponseData> answer(JoinGroupRequestData body, Request request) {
    short version = request.version();
    JoinRequest join =
        new JoinRequest(
            body.memberId(),
            new Identity(body.groupInstanceId(), request.clientId(), client.host()),
            body.sessionTimeoutMs(),
            version == 0 ? body.sessionTimeoutMs() : body.rebalanceTimeoutMs(),
            body.protocolType(),
            body.protocols().stream()
                .map(it -> new ClassicMember.Protocol(it.name(), new Opaque(it.metadata())))
                .toList(),
            version >= FIRST_VERSION_WITH_ID_FIRST,
            version >= FIRST_VERSION_WITH_SKIP);
    return interruptibly(groups.join(body.groupId(), join))
        .thenApply(
            result ->
                result instanceof JoinResult.Joined joined
                    ? replyFor(joined)
                    : refused(Errors.MEMBER_ID_REQUIRED, result.memberId(), version))
        .exceptionally(failure -> refused(Refusal.of(failure).error(), body.memberId(), version));
  }

  private static JoinGroupResponseData replyFor(JoinResult.Joined joined) {
    return new JoinGroupResponseData()
        .setMemberId(joined.memberId())
        .setGenerationId(joined.generation())
        .setProtocolType(joined.protocolType())
        .setProtocolName(joined.protocol())
        .setLeader(joined.leaderId())
        .setSkipAssignment(joined.skipAssignment())
        .setMembers(
            joined.members().stream()
                .map(
                    member ->
                        new JoinGroupResponseMember()
                            .setMemberId(member.id())
                            .setGroupInstanceId(member.identity().instanceId())
                            .setMetadata(
                                member.metadataFor(joined.protocol()).orElse(Opaque.EMPTY).bytes()))
                .toList());
  }

  private static JoinGroupResponseData refused(Errors error, String memberId, short version) {
    return new JoinGroupResponseData()
        .setErrorCode(error.code())
        .setMemberId(memberId)
        .setProtocolName(version >= FIRST_VERSION_WITH_NULL_PROTOCOL ? null : "");
  }
}
