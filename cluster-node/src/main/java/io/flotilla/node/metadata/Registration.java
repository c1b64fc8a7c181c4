package io.flotilla.node.metadata;

import io.flotilla.log.Member;
import java.util.Map;

/**
 * What a node has told the cluster about itself.
 *
 * @param member the node with its current data directory, where new replicas go
 * @param listeners the advertised addresses, by listener name or {@link #grpcKey}
 */
public record Registration(Member member, Map<String, Endpoint> listeners) {
  public Registration {
    listeners = Map.copyOf(listeners);
  }

  /** Keeps a gRPC listener apart from the Kafka ones, whose names have no colon. */
  public static String grpcKey(String listenerName) {
    return "grpc:" + listenerName;
  }

  public int nodeId() {
    return member.nodeId();
  }
}
