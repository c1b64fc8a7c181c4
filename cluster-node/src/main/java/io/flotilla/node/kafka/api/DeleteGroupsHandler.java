package io.flotilla.node.kafka.api;

import io.flotilla.node.groups.Groups;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.outcome.Parts;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DeleteGroupsResponseData.DeletableGroupResult;
import org.apache.kafka.common.protocol.ApiKeys;

/** Deletes empty groups, with their offsets. */
final class DeleteGroupsHandler extends Handler<DeleteGroupsRequestData> {
  private final Groups groups;

  DeleteGroupsHandler(Groups groups) {
    super(ApiKeys.DELETE_GROUPS, DeleteGroupsRequestData.class, 0, 3);
    this.groups = groups;
  }

  @Override
  CompletableFuture<DeleteGroupsResponseData> answer(
      DeleteGroupsRequestData body, Request request) {
    return Parts.all(body.groupsNames().stream().distinct().map(this::delete).toList())
        .thenApply(
            results -> {
              DeleteGroupsResponseData reply = new DeleteGroupsResponseData();
              reply.results().addAll(results);
              return reply;
            });
  }

  private CompletableFuture<DeletableGroupResult> delete(String groupId) {
    DeletableGroupResult result = new DeletableGroupResult().setGroupId(groupId);
    return groups
        .delete(groupId)
        .thenApply(deleted -> result)
        .exceptionally(
            failure -> {
              Refusal refusal = Refusal.of(failure);
              return result.setErrorCode(refusal.code()).setErrorMessage(refusal.getMessage());
            });
  }
}
