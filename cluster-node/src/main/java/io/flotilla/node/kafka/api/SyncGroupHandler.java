package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.Opaque;
import io.flotilla.node.groups.SyncRequest;
import io.flotilla.node.kafka.wire.Request;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Takes the leader's assignment, and gives each member of a classic group its part. */
final class SyncGroupHandler extends RoundHandler<SyncGroupRequestData> {
  private static final int FIRST_VERSION_WITH_PROTOCOL = 5;

  private final Groups groups;

  SyncGroupHandler(Groups groups) {
    super(ApiKeys.SYNC_GROUP, SyncGroupRequestData.class, 0, 5);
    this.groups = groups;
  }

  @Override
  CompletableFuture<SyncGroupResponseData> answer(SyncGroupRequestData body, Request request) {
    if (request.version() >= FIRST_VERSION_WITH_PROTOCOL
        && (body.protocolType() == null || body.protocolName() == null)) {
      return completedFuture(
          new SyncGroupResponseData().setErrorCode(Errors.INCONSISTENT_GROUP_PROTOCOL.code()));
    }
    Map<String, Opaque> assignments = new HashMap<>();
    body.assignments().forEach(it -> assignments.put(it.memberId(), new Opaque(it.assignment())));
    Claim claim = new Claim(body.memberId(), body.groupInstanceId(), body.generationId());
    SyncRequest sync =
        new SyncRequest(claim, body.protocolType(), body.protocolName(), assignments);
    return interruptibly(groups.sync(body.groupId(), sync))
        .thenApply(
            result ->
                new SyncGroupResponseData()
                    .setProtocolType(result.protocolType())
                    .setProtocolName(result.protocol())
                    .setAssignment(result.assignment().bytes()))
        .exceptionally(failure -> new SyncGroupResponseData().setErrorCode(failed(failure).code()));
  }

  /**
   * Old clients take a loading coordinator for a fatal error here, so Kafka has them join again.
   */
  private static Errors failed(Throwable failure) {
    Errors error = Refusal.of(failure).error();
    return error == Errors.COORDINATOR_LOAD_IN_PROGRESS ? Errors.REBALANCE_IN_PROGRESS : error;
  }
}
