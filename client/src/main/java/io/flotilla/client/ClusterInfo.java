package io.flotilla.client;

import java.util.List;

/**
 * The cluster, as one node saw it.
 *
 * @param answeredBy the id of that node
 * @param cutOff whether that node reaches no majority
 * @param problems one sentence for each thing that is missing; none if the cluster is healthy
 */
public record ClusterInfo(
    String id, List<NodeInfo> nodes, int answeredBy, boolean cutOff, List<String> problems) {
  /**
   * One node.
   *
   * @param address its gRPC {@code host:port}; empty if it has no listener for this client
   */
  public record NodeInfo(int id, String address, boolean live) {}
}
