package io.flotilla.node.grpc.service;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.toSet;

import io.flotilla.node.groups.Claim;
import io.flotilla.node.groups.Commit;
import io.flotilla.node.groups.CommittedOffset;
import io.flotilla.node.groups.ConsumerHeartbeat;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.grpc.call.Methods;
import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.node.grpc.call.Relay;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.CommonProto.PartitionRef;
import io.flotilla.v1.GroupsProto.CommitOffsetsRequest;
import io.flotilla.v1.GroupsProto.CommitOffsetsResponse;
import io.flotilla.v1.GroupsProto.DeleteGroupRequest;
import io.flotilla.v1.GroupsProto.DeleteGroupResponse;
import io.flotilla.v1.GroupsProto.DeleteOffsetsRequest;
import io.flotilla.v1.GroupsProto.DeleteOffsetsResponse;
import io.flotilla.v1.GroupsProto.GetOffsetsRequest;
import io.flotilla.v1.GroupsProto.GetOffsetsResponse;
import io.flotilla.v1.GroupsProto.GroupOffset;
import io.flotilla.v1.GroupsProto.HeartbeatRequest;
import io.flotilla.v1.GroupsProto.HeartbeatResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** What members and tools do to a group. Safe to use from any thread. */
final class GroupCalls {
  private static final int DEFAULT_REBALANCE_TIMEOUT_MILLIS = 300_000;

  private final Groups groups;
  private final Topics topics;
  private final Function<HeartbeatRequest, CompletableFuture<HeartbeatResponse>> heartbeats;
  private final Function<CommitOffsetsRequest, CompletableFuture<CommitOffsetsResponse>> commits;
  private final Function<GetOffsetsRequest, CompletableFuture<GetOffsetsResponse>> lookups;
  private final Function<DeleteOffsetsRequest, CompletableFuture<DeleteOffsetsResponse>>
      forgettings;
  private final Function<DeleteGroupRequest, CompletableFuture<DeleteGroupResponse>> deletions;

  GroupCalls(Backend backend, Topics topics, Relay relay) {
    this.groups = backend.groups();
    this.topics = topics;
    Coordinators at = new Coordinators(backend, relay);
    CommitOrder order = new CommitOrder();
    heartbeats =
        at.method(
            HeartbeatRequest.getDefaultInstance(),
            HeartbeatResponse.getDefaultInstance(),
            HeartbeatRequest::getGroup,
            this::heartbeatHere);
    commits =
        at.method(
            CommitOffsetsRequest.getDefaultInstance(),
            CommitOffsetsResponse.getDefaultInstance(),
            CommitOffsetsRequest::getGroup,
            request -> order.inTurn(request, () -> commitHere(request)));
    lookups =
        at.method(
            GetOffsetsRequest.getDefaultInstance(),
            GetOffsetsResponse.getDefaultInstance(),
            GetOffsetsRequest::getGroup,
            this::offsetsHere);
    forgettings =
        at.method(
            DeleteOffsetsRequest.getDefaultInstance(),
            DeleteOffsetsResponse.getDefaultInstance(),
            DeleteOffsetsRequest::getGroup,
            this::deleteOffsetsHere);
    deletions =
        at.method(
            DeleteGroupRequest.getDefaultInstance(),
            DeleteGroupResponse.getDefaultInstance(),
            DeleteGroupRequest::getGroup,
            request ->
                groups
                    .delete(request.getGroup())
                    .thenApply(was -> DeleteGroupResponse.getDefaultInstance()));
  }

  CompletableFuture<HeartbeatResponse> heartbeat(HeartbeatRequest request, Methods.Caller caller) {
    HeartbeatRequest.Builder complete = request.toBuilder();
    if (request.getClientHost().isEmpty()) {
      complete.setClientHost(caller.host());
    }
    if (request.getMemberId().isEmpty() && request.getMemberEpoch() == ConsumerHeartbeat.JOIN) {
      // Chosen here, so that a join that is repeated makes no second member.
      complete.setMemberId(UUID.randomUUID().toString());
    }
    if (request.getRebalanceTimeoutMillis() <= 0) {
      complete.setRebalanceTimeoutMillis(DEFAULT_REBALANCE_TIMEOUT_MILLIS);
    }
    return heartbeats.apply(complete.build());
  }

  CompletableFuture<CommitOffsetsResponse> commitOffsets(CommitOffsetsRequest request) {
    return commits.apply(request);
  }

  CompletableFuture<GetOffsetsResponse> getOffsets(GetOffsetsRequest request) {
    return lookups.apply(request);
  }

  CompletableFuture<DeleteOffsetsResponse> deleteOffsets(DeleteOffsetsRequest request) {
    return forgettings.apply(request);
  }

  CompletableFuture<DeleteGroupResponse> deleteGroup(DeleteGroupRequest request) {
    return deletions.apply(request);
  }

  private CompletableFuture<HeartbeatResponse> heartbeatHere(HeartbeatRequest request) {
    Set<PartitionId> owned = request.getOwnedList().stream().map(this::ownedId).collect(toSet());
    ConsumerHeartbeat heartbeat =
        new ConsumerHeartbeat(
            request.getMemberId(),
            request.getMemberEpoch(),
            new Identity(null, request.getClientId(), request.getClientHost()),
            null,
            request.getRebalanceTimeoutMillis(),
            Set.copyOf(request.getTopicsList()),
            null,
            null,
            owned);
    return groups
        .consumerHeartbeat(request.getGroup(), heartbeat)
        .thenApply(
            guidance ->
                HeartbeatResponse.newBuilder()
                    .setMemberId(guidance.memberId())
                    .setMemberEpoch(guidance.epoch())
                    .setIntervalMillis(guidance.heartbeatIntervalMillis())
                    .addAllAssignment(
                        requireNonNullElse(guidance.assignment(), Set.<PartitionId>of()).stream()
                            .sorted()
                            .flatMap(topics::refOf)
                            .toList())
                    .build());
  }

  /** A member may still be reading a topic that has been deleted. */
  private PartitionId ownedId(PartitionRef ref) {
    try {
      return ref.getTopicId().isEmpty()
          ? topics.idOf(ref)
          : new PartitionId(UUID.fromString(ref.getTopicId()), ref.getPartition());
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid("'" + ref.getTopicId() + "' is not the id of a topic.");
    }
  }

  private CompletableFuture<CommitOffsetsResponse> commitHere(CommitOffsetsRequest request) {
    Map<PartitionId, CommittedOffset> offsets = new HashMap<>();
    for (GroupOffset offset : request.getOffsetsList()) {
      if (offset.getOffset() < 0) {
        throw Refusal.invalid("An offset cannot be negative.");
      }
      offsets.put(
          topics.idOf(offset.getPartition()),
          new CommittedOffset(offset.getOffset(), -1, offset.getMetadata()));
    }
    Claim claim =
        request.getMemberId().isEmpty()
            ? Claim.OUTSIDER
            : new Claim(request.getMemberId(), null, request.getMemberEpoch());
    return groups
        .commit(request.getGroup(), new Commit(claim, offsets, -1))
        .exceptionallyCompose(
            cause -> failedFuture(explain(Refusal.of(cause), claim, request.getGroup())))
        .thenApply(
            refusals ->
                unless(refusals, offsets.size(), CommitOffsetsResponse.getDefaultInstance()));
  }

  /** The rules know an outsider only as a member that the group does not have. */
  private static Refusal explain(Refusal refusal, Claim claim, String groupId) {
    return claim.isOutsider() && refusal.failure().getReason() == Failure.Reason.MEMBER_FENCED
        ? Refusal.of(
            Failure.Reason.GROUP_IN_USE,
            "Group " + groupId + " has members, and only they may commit: stop them first.")
        : refusal;
  }

  private CompletableFuture<GetOffsetsResponse> offsetsHere(GetOffsetsRequest request) {
    return groups
        .offsets(request.getGroup(), Claim.OUTSIDER, null)
        .thenApply(
            offsets -> {
              GetOffsetsResponse.Builder response = GetOffsetsResponse.newBuilder();
              new TreeMap<>(offsets)
                  .forEach(
                      (id, committed) ->
                          topics
                              .refOf(id)
                              .forEach(
                                  ref ->
                                      response
                                          .addOffsetsBuilder()
                                          .setPartition(ref)
                                          .setOffset(committed.offset())
                                          .setMetadata(committed.metadata())));
              return response.build();
            });
  }

  private CompletableFuture<DeleteOffsetsResponse> deleteOffsetsHere(DeleteOffsetsRequest request) {
    return groups
        .deleteOffsets(
            request.getGroup(),
            request.getPartitionsList().stream().map(topics::idOf).collect(toSet()))
        .thenApply(
            refusals ->
                unless(
                    refusals,
                    request.getPartitionsCount(),
                    DeleteOffsetsResponse.getDefaultInstance()));
  }

  /** Where only some partitions are refused, the others have taken effect. */
  private static <R> R unless(
      Map<PartitionId, GroupException> refusals, int partitions, R response) {
    if (!refusals.isEmpty()) {
      Refusal first = Refusal.of(refusals.values().iterator().next());
      throw refusals.size() < partitions ? first.inDoubt() : first;
    }
    return response;
  }
}
