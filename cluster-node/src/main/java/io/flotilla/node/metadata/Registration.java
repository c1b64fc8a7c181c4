package io.flotilla.node.metadata;

import io.flotilla.log.Member;
import java.util.Map;

/**
 * What a node has told the cluster about itself.
 *
 * @param member the node with its current data directory, where new replicas go
 * @param listeners the advertised addresses, by listener name
 */
public record Registration(Member member, Map<String, Endpoint> listeners) {
  public Registration {
    listeners = Map.copyOf(listeners);
  }

  public int nodeId() {
    return member.nodeId();
  }
}
