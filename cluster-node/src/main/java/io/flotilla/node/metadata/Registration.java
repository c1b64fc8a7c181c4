package io.flotilla.node.metadata;

import java.util.Map;

/**
 * What a node has told the cluster about itself.
 *
 * @param listeners the advertised addresses, by listener name
 */
public record Registration(int nodeId, Map<String, Endpoint> listeners) {
  public Registration {
    listeners = Map.copyOf(listeners);
  }
}
