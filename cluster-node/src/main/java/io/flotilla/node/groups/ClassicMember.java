package io.flotilla.node.groups;

import java.util.List;
import java.util.Optional;

/**
 * A member of the classic protocol, in which one of the members assigns the work.
 *
 * @param protocols the assignors that it knows, the preferred one first
 * @param assignment from the last generation that got one
 */
public record ClassicMember(
    String id,
    Identity identity,
    int sessionTimeoutMillis,
    int rebalanceTimeoutMillis,
    List<Protocol> protocols,
    Opaque assignment)
    implements Member {
  /** An assignor, and what the member wants it to know. */
  public record Protocol(String name, Opaque metadata) {}

  public ClassicMember {
    protocols = List.copyOf(protocols);
  }

  public Optional<Opaque> metadataFor(String protocol) {
    return protocols.stream()
        .filter(it -> it.name().equals(protocol))
        .map(Protocol::metadata)
        .findFirst();
  }

  public ClassicMember withAssignment(Opaque next) {
    return new ClassicMember(
        id, identity, sessionTimeoutMillis, rebalanceTimeoutMillis, protocols, next);
  }
}
