package io.flotilla.client.admin;

import io.flotilla.client.Admin;
import io.flotilla.client.ClusterInfo;
import io.flotilla.client.GroupInfo;
import io.flotilla.client.NewTopic;
import io.flotilla.client.PartitionLag;
import io.flotilla.client.Place;
import io.flotilla.client.SettingInfo;
import io.flotilla.client.TopicInfo;
import io.flotilla.client.TopicPartition;
import io.flotilla.client.link.Link;
import io.flotilla.client.link.Messages;
import io.flotilla.v1.AdminProto.AddPartitionsRequest;
import io.flotilla.v1.AdminProto.AlterSettingsRequest;
import io.flotilla.v1.AdminProto.CreateTopicRequest;
import io.flotilla.v1.AdminProto.DeleteRecordsRequest;
import io.flotilla.v1.AdminProto.DeleteTopicRequest;
import io.flotilla.v1.AdminProto.GetClusterRequest;
import io.flotilla.v1.AdminProto.GetSettingsRequest;
import io.flotilla.v1.AdminProto.GetTopicRequest;
import io.flotilla.v1.AdminProto.ListTopicsRequest;
import io.flotilla.v1.AdminServiceGrpc;
import io.flotilla.v1.GroupServiceGrpc;
import io.flotilla.v1.GroupsProto.DeleteGroupRequest;
import io.flotilla.v1.GroupsProto.DeleteOffsetsRequest;
import io.flotilla.v1.GroupsProto.GetGroupRequest;
import io.flotilla.v1.GroupsProto.GetGroupResponse;
import io.flotilla.v1.GroupsProto.GetLagRequest;
import io.flotilla.v1.GroupsProto.GetOffsetsRequest;
import io.flotilla.v1.GroupsProto.ListGroupsRequest;
import io.flotilla.v1.RecordServiceGrpc;
import io.grpc.MethodDescriptor;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/** An {@link Admin}, which keeps no state. */
public final class GrpcAdmin implements Admin {
  private final Link link;

  public GrpcAdmin(Link link) {
    this.link = link;
  }

  @Override
  public ClusterInfo cluster() {
    return Answers.of(
        ask(AdminServiceGrpc.getGetClusterMethod(), GetClusterRequest.getDefaultInstance()));
  }

  @Override
  public List<TopicInfo> topics() {
    return ask(AdminServiceGrpc.getListTopicsMethod(), ListTopicsRequest.getDefaultInstance())
        .getTopicsList()
        .stream()
        .map(Answers::of)
        .toList();
  }

  @Override
  public TopicInfo topic(String name) {
    GetTopicRequest request = GetTopicRequest.newBuilder().setTopic(name).build();
    return Answers.of(ask(AdminServiceGrpc.getGetTopicMethod(), request).getTopic());
  }

  @Override
  public TopicInfo createTopic(NewTopic topic) {
    CreateTopicRequest.Builder request =
        CreateTopicRequest.newBuilder().setTopic(topic.name()).putAllSettings(topic.settings());
    topic.partitions().ifPresent(request::setPartitions);
    topic.replicas().ifPresent(request::setReplicas);
    return Answers.of(change(AdminServiceGrpc.getCreateTopicMethod(), request.build()).getTopic());
  }

  @Override
  public TopicInfo addPartitions(String topic, int total) {
    AddPartitionsRequest request =
        AddPartitionsRequest.newBuilder().setTopic(topic).setTotal(total).build();
    return Answers.of(change(AdminServiceGrpc.getAddPartitionsMethod(), request).getTopic());
  }

  @Override
  public void deleteTopic(String name) {
    change(
        AdminServiceGrpc.getDeleteTopicMethod(),
        DeleteTopicRequest.newBuilder().setTopic(name).build());
  }

  @Override
  public SortedMap<TopicPartition, Long> offsets(String topic, Place place) {
    return Messages.offsetsOf(
        topic,
        ask(
            RecordServiceGrpc.getFindOffsetsMethod(),
            Messages.findOffsets(topic, List.of(), place)));
  }

  @Override
  public long deleteRecords(TopicPartition partition, long beforeOffset) {
    DeleteRecordsRequest request =
        DeleteRecordsRequest.newBuilder()
            .setPartition(Messages.refOf(partition))
            .setBeforeOffset(beforeOffset)
            .build();
    return ask(AdminServiceGrpc.getDeleteRecordsMethod(), request).getStartOffset();
  }

  @Override
  public List<SettingInfo> topicSettings(String topic) {
    return settings(GetSettingsRequest.newBuilder().setTopic(topic).build());
  }

  @Override
  public List<SettingInfo> nodeSettings(int nodeId) {
    return settings(GetSettingsRequest.newBuilder().setNode(nodeId).build());
  }

  @Override
  public void alterSettings(String topic, Map<String, String> set, Set<String> remove) {
    AlterSettingsRequest request =
        AlterSettingsRequest.newBuilder()
            .setTopic(topic)
            .putAllSet(set)
            .addAllRemove(remove)
            .build();
    change(AdminServiceGrpc.getAlterSettingsMethod(), request);
  }

  @Override
  public List<GroupInfo> groups() {
    return ask(GroupServiceGrpc.getListGroupsMethod(), ListGroupsRequest.getDefaultInstance())
        .getGroupsList()
        .stream()
        .map(Answers::of)
        .toList();
  }

  @Override
  public GroupInfo.Details group(String id) {
    GetGroupResponse group =
        ask(
            GroupServiceGrpc.getGetGroupMethod(),
            GetGroupRequest.newBuilder().setGroup(id).build());
    return new GroupInfo.Details(
        Answers.of(group.getGroup()),
        group.getCoordinator(),
        group.getMembersList().stream().map(Answers::of).toList());
  }

  @Override
  public void deleteGroup(String id) {
    change(
        GroupServiceGrpc.getDeleteGroupMethod(),
        DeleteGroupRequest.newBuilder().setGroup(id).build());
  }

  @Override
  public SortedMap<TopicPartition, Long> committedOffsets(String group) {
    GetOffsetsRequest request = GetOffsetsRequest.newBuilder().setGroup(group).build();
    return Messages.offsetsOf(ask(GroupServiceGrpc.getGetOffsetsMethod(), request));
  }

  @Override
  public void resetOffsets(String group, Map<TopicPartition, Long> offsets) {
    ask(
        GroupServiceGrpc.getCommitOffsetsMethod(),
        Messages.commit(group, offsets, Messages::refOf).build());
  }

  @Override
  public void deleteOffsets(String group, Collection<TopicPartition> partitions) {
    DeleteOffsetsRequest.Builder request = DeleteOffsetsRequest.newBuilder().setGroup(group);
    partitions.forEach(partition -> request.addPartitions(Messages.refOf(partition)));
    ask(GroupServiceGrpc.getDeleteOffsetsMethod(), request.build());
  }

  @Override
  public List<PartitionLag> lag(String group) {
    GetLagRequest request = GetLagRequest.newBuilder().setGroup(group).build();
    return ask(GroupServiceGrpc.getGetLagMethod(), request).getPartitionsList().stream()
        .map(Answers::of)
        .toList();
  }

  private List<SettingInfo> settings(GetSettingsRequest request) {
    return ask(AdminServiceGrpc.getGetSettingsMethod(), request).getSettingsList().stream()
        .map(Answers::of)
        .toList();
  }

  private <Q, R> R ask(MethodDescriptor<Q, R> method, Q request) {
    checkUsable();
    return link.loop().await(link.ask(method, request));
  }

  private <Q, R> R change(MethodDescriptor<Q, R> method, Q request) {
    checkUsable();
    return link.loop().await(link.change(method, request));
  }

  private void checkUsable() {
    link.checkOpen();
    link.loop().checkMayBlock();
  }
}
