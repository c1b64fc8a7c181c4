package io.flotilla.node.grpc.service;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toSet;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.ClusterHealth;
import io.flotilla.node.metadata.Endpoint;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.settings.Address;
import io.flotilla.v1.AdminProto;
import io.flotilla.v1.AdminProto.GetClusterResponse;
import io.flotilla.v1.AdminProto.GetTopicRequest;
import io.flotilla.v1.AdminProto.GetTopicResponse;
import io.flotilla.v1.AdminProto.ListTopicsResponse;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Describes the cluster and its topics to the clients of one listener. For any thread. */
final class Overview {
  private final Cluster cluster;
  private final Topics topics;
  private final String listenerKey;

  Overview(Cluster cluster, Topics topics, String listenerName) {
    this.cluster = cluster;
    this.topics = topics;
    this.listenerKey = Registration.grpcKey(listenerName);
  }

  CompletableFuture<GetClusterResponse> getCluster() {
    return completedFuture(
        GetClusterResponse.newBuilder()
            .setCluster(describeCluster())
            .addAllProblems(ClusterHealth.problems(cluster, this::addressOf))
            .build());
  }

  CompletableFuture<ListTopicsResponse> listTopics() {
    return completedFuture(
        ListTopicsResponse.newBuilder()
            .addAllTopics(cluster.image().topics().stream().map(topics::describe).toList())
            .build());
  }

  CompletableFuture<GetTopicResponse> getTopic(GetTopicRequest request) {
    String name = request.getTopic();
    return (request.getCreateIfMissing()
            ? topics.atFirstUse(name)
            : completedFuture(topics.named(name)))
        .thenApply(
            topic ->
                GetTopicResponse.newBuilder()
                    .setTopic(topics.describe(topic))
                    .setCluster(describeCluster())
                    .build());
  }

  private AdminProto.Cluster describeCluster() {
    Set<Integer> liveIds = cluster.liveNodes().stream().map(Registration::nodeId).collect(toSet());
    AdminProto.Cluster.Builder described =
        AdminProto.Cluster.newBuilder()
            .setId(cluster.clusterId())
            .setAnsweredBy(cluster.nodeId())
            .setCutOff(cluster.isCutOff());
    for (Registration node : cluster.image().nodes()) {
      described.addNodes(
          AdminProto.Node.newBuilder()
              .setId(node.nodeId())
              .setAddress(addressOf(node))
              .setLive(liveIds.contains(node.nodeId())));
    }
    return described.build();
  }

  private String addressOf(Registration node) {
    Endpoint endpoint = node.listeners().get(listenerKey);
    return endpoint == null ? "" : new Address(endpoint.host(), endpoint.port()).toString();
  }
}
