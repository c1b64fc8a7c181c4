package io.flotilla.node.grpc.service;

import io.flotilla.node.groups.GroupSummary;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.Position;
import io.flotilla.node.grpc.call.Futures;
import io.flotilla.node.grpc.call.Relay;
import io.flotilla.node.lag.Lag;
import io.flotilla.node.lag.PartitionLag;
import io.flotilla.node.outcome.Parts;
import io.flotilla.v1.GroupsProto;
import io.flotilla.v1.GroupsProto.GetGroupRequest;
import io.flotilla.v1.GroupsProto.GetGroupResponse;
import io.flotilla.v1.GroupsProto.GetLagRequest;
import io.flotilla.v1.GroupsProto.GetLagResponse;
import io.flotilla.v1.GroupsProto.Group;
import io.flotilla.v1.GroupsProto.ListGroupsRequest;
import io.flotilla.v1.GroupsProto.ListGroupsResponse;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Describes groups and their lag. Safe to use from any thread. */
final class GroupReports {
  private final Backend backend;
  private final Relay.Route<ListGroupsRequest, ListGroupsResponse> lists;
  private final Function<GetGroupRequest, CompletableFuture<GetGroupResponse>> descriptions;

  GroupReports(Backend backend, Relay relay) {
    this.backend = backend;
    lists =
        relay.route(
            ListGroupsRequest.getDefaultInstance(),
            ListGroupsResponse.getDefaultInstance(),
            request -> listHere());
    descriptions =
        new Coordinators(backend, relay)
            .method(
                GetGroupRequest.getDefaultInstance(),
                GetGroupResponse.getDefaultInstance(),
                GetGroupRequest::getGroup,
                this::describeHere);
  }

  CompletableFuture<ListGroupsResponse> listGroups(ListGroupsRequest request) {
    return Futures.persist(
            backend.threads().worker(),
            () ->
                Parts.all(
                    backend.cluster().liveNodes().stream()
                        .map(it -> lists.ask(it.nodeId(), request))
                        .toList()))
        .thenApply(
            shares -> {
              // A group whose coordinator has just changed may be on two lists.
              Map<String, Group> byId = new TreeMap<>();
              shares.forEach(
                  share -> share.getGroupsList().forEach(it -> byId.put(it.getId(), it)));
              return ListGroupsResponse.newBuilder().addAllGroups(byId.values()).build();
            });
  }

  CompletableFuture<GetGroupResponse> getGroup(GetGroupRequest request) {
    return descriptions.apply(request);
  }

  CompletableFuture<GetLagResponse> getLag(GetLagRequest request) {
    return Futures.persist(
            backend.threads().worker(), () -> backend.lags().ofGroup(request.getGroup()))
        .thenApply(
            rows ->
                GetLagResponse.newBuilder()
                    .addAllPartitions(rows.stream().map(GroupReports::describe).toList())
                    .build());
  }

  private CompletableFuture<ListGroupsResponse> listHere() {
    return backend
        .groups()
        .list()
        .thenApply(
            all ->
                ListGroupsResponse.newBuilder()
                    .addAllGroups(all.stream().map(GroupReports::describe).toList())
                    .build());
  }

  private CompletableFuture<GetGroupResponse> describeHere(GetGroupRequest request) {
    return backend
        .groups()
        .describe(request.getGroup())
        .thenApply(
            group ->
                GetGroupResponse.newBuilder()
                    .setGroup(describe(group.summary()))
                    .setCoordinator(backend.cluster().nodeId())
                    .addAllMembers(
                        group.members().stream()
                            .map(it -> describe(it.id(), it.identity()))
                            .toList())
                    .build());
  }

  private static Group describe(GroupSummary group) {
    return Group.newBuilder()
        .setId(group.id())
        .setState(
            switch (group.state()) {
              case EMPTY -> Group.State.EMPTY;
              case PREPARING_REBALANCE, COMPLETING_REBALANCE, RECONCILING ->
                  Group.State.REBALANCING;
              case STABLE -> Group.State.STABLE;
            })
        .setProtocol(
            switch (group.type()) {
              case CLASSIC -> Group.Protocol.CLASSIC;
              case CONSUMER -> Group.Protocol.CONSUMER;
            })
        .build();
  }

  private static GroupsProto.Member describe(String memberId, Identity identity) {
    return GroupsProto.Member.newBuilder()
        .setId(memberId)
        .setClientId(identity.clientId())
        .setHost(identity.host())
        .build();
  }

  private static GroupsProto.PartitionLag describe(PartitionLag row) {
    Position position = row.position();
    GroupsProto.PartitionLag.Builder described = GroupsProto.PartitionLag.newBuilder();
    described
        .getPartitionBuilder()
        .setTopic(row.topic())
        .setPartition(position.partition().index());
    position.committedOffset().ifPresent(described::setCommittedOffset);
    if (row.extent() != null) {
      described.setEndOffset(row.extent().endOffset());
    }
    if (position.owner() != null) {
      described.setOwner(describe(position.owner().memberId(), position.owner().identity()));
    }
    Lag lag = row.lag();
    if (lag != null) {
      GroupsProto.PartitionLag.Lag.Builder figures =
          described
              .getLagBuilder()
              .setRecords(lag.records())
              .setShare(lag.share())
              .setDeletedUnread(lag.deletedUnread());
      lag.age().map(Duration::toMillis).ifPresent(figures::setAgeMillis);
      lag.warning().ifPresent(figures::setWarning);
    }
    return described.build();
  }
}
