package io.flotilla.client.admin;

import io.flotilla.client.ClusterInfo;
import io.flotilla.client.GroupInfo;
import io.flotilla.client.PartitionLag;
import io.flotilla.client.SettingInfo;
import io.flotilla.client.TopicInfo;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.link.Messages;
import io.flotilla.v1.AdminProto;
import io.flotilla.v1.GroupsProto;
import io.flotilla.v1.GroupsProto.Group;
import io.flotilla.v1.GroupsProto.Member;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Turns the contract's messages into the client's values. */
final class Answers {
  private Answers() {}

  static ClusterInfo of(AdminProto.GetClusterResponse response) {
    AdminProto.Cluster cluster = response.getCluster();
    List<ClusterInfo.NodeInfo> nodes =
        cluster.getNodesList().stream()
            .map(it -> new ClusterInfo.NodeInfo(it.getId(), it.getAddress(), it.getLive()))
            .toList();
    return new ClusterInfo(
        cluster.getId(),
        nodes,
        cluster.getAnsweredBy(),
        cluster.getCutOff(),
        List.copyOf(response.getProblemsList()));
  }

  static TopicInfo of(AdminProto.Topic topic) {
    List<TopicInfo.PartitionInfo> partitions =
        topic.getPartitionsList().stream()
            .map(
                it ->
                    new TopicInfo.PartitionInfo(
                        new TopicPartition(topic.getName(), it.getIndex()),
                        it.hasLeader() ? OptionalInt.of(it.getLeader()) : OptionalInt.empty(),
                        it.getLeaderEpoch(),
                        it.getReplicasList(),
                        it.getInSyncList()))
            .toList();
    return new TopicInfo(
        topic.getName(), topic.getId(), topic.getInternal(), topic.getMinInSync(), partitions);
  }

  static SettingInfo of(AdminProto.Setting setting) {
    return new SettingInfo(
        setting.getName(),
        setting.hasValue() ? Optional.of(setting.getValue()) : Optional.empty(),
        switch (setting.getSource()) {
          case DEFAULT, UNRECOGNIZED -> SettingInfo.Source.DEFAULT;
          case NODE -> SettingInfo.Source.NODE;
          case TOPIC -> SettingInfo.Source.TOPIC;
        });
  }

  static GroupInfo of(Group group) {
    return new GroupInfo(
        group.getId(),
        switch (group.getState()) {
          case EMPTY -> GroupInfo.State.EMPTY;
          case REBALANCING, UNRECOGNIZED -> GroupInfo.State.REBALANCING;
          case STABLE -> GroupInfo.State.STABLE;
        },
        group.getProtocol() == Group.Protocol.CLASSIC
            ? GroupInfo.Protocol.CLASSIC
            : GroupInfo.Protocol.CONSUMER);
  }

  static GroupInfo.Member of(Member member) {
    return new GroupInfo.Member(member.getId(), member.getClientId(), member.getHost());
  }

  static PartitionLag of(GroupsProto.PartitionLag row) {
    return new PartitionLag(
        Messages.partitionOf(row.getPartition()),
        row.hasCommittedOffset() ? OptionalLong.of(row.getCommittedOffset()) : OptionalLong.empty(),
        row.hasEndOffset() ? OptionalLong.of(row.getEndOffset()) : OptionalLong.empty(),
        row.hasLag() ? Optional.of(of(row.getLag())) : Optional.empty(),
        row.hasOwner() ? Optional.of(of(row.getOwner())) : Optional.empty());
  }

  private static PartitionLag.Lag of(GroupsProto.PartitionLag.Lag lag) {
    return new PartitionLag.Lag(
        lag.getRecords(),
        lag.hasAgeMillis() ? Optional.of(Duration.ofMillis(lag.getAgeMillis())) : Optional.empty(),
        lag.getShare(),
        lag.getDeletedUnread(),
        Optional.of(lag.getWarning()).filter(sentence -> !sentence.isEmpty()));
  }
}
