package io.flotilla.node.kafka.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.kafka.wire.Request;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeClusterResponseData.DescribeClusterBroker;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Lists the brokers. A node that cannot be reached counts as fenced (KIP-1073). */
final class DescribeClusterHandler extends Handler<DescribeClusterRequestData> {
  private static final byte BROKERS = 1;
  private static final byte CONTROLLERS = 2;

  private final Cluster cluster;
  private final Brokers brokers;

  DescribeClusterHandler(Cluster cluster, Brokers brokers) {
    super(ApiKeys.DESCRIBE_CLUSTER, DescribeClusterRequestData.class, 0, 2);
    this.cluster = cluster;
    this.brokers = brokers;
  }

  @Override
  CompletableFuture<DescribeClusterResponseData> answer(
      DescribeClusterRequestData body, Request request) {
    DescribeClusterResponseData reply = new DescribeClusterResponseData();
    if (body.endpointType() != BROKERS) {
      Errors error =
          body.endpointType() == CONTROLLERS
              ? Errors.MISMATCHED_ENDPOINT_TYPE
              : Errors.UNSUPPORTED_ENDPOINT_TYPE;
      return completedFuture(
          reply.setErrorCode(error.code()).setErrorMessage("Flotilla has only broker endpoints."));
    }
    reply.setClusterId(cluster.clusterId()).setControllerId(cluster.controllerId());
    if (body.includeClusterAuthorizedOperations()) {
      reply.setClusterAuthorizedOperations(Operations.ON_CLUSTER);
    }
    Set<Integer> liveIds = brokers.liveIds();
    for (Brokers.Broker broker : brokers.registered()) {
      boolean fenced = !liveIds.contains(broker.id());
      if (!fenced || body.includeFencedBrokers()) {
        reply
            .brokers()
            .add(
                new DescribeClusterBroker()
                    .setBrokerId(broker.id())
                    .setHost(broker.host())
                    .setPort(broker.port())
                    .setIsFenced(fenced));
      }
    }
    return completedFuture(reply);
  }
}
