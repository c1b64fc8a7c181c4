package io.flotilla.node.groups.classic;

import static java.util.Objects.requireNonNullElse;

import io.flotilla.node.groups.Identity;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Gives out member ids, and remembers those that have yet to be used (KIP-394). No rebalance waits
 * for them. A client whose id is forgotten, at the bound or by a failover, asks for another.
 */
public final class Invitations {
  private static final int MAX_OPEN = 5_000;
  private static final int MAX_PREFIX_CHARS = 200;

  private record Invitation(String groupId, String memberId) {}

  private final Supplier<UUID> randomIds;
  private final Set<Invitation> oldestFirst = new LinkedHashSet<>();

  public Invitations(Supplier<UUID> randomIds) {
    this.randomIds = randomIds;
  }

  String newId(Identity identity) {
    String prefix = requireNonNullElse(identity.instanceId(), identity.clientId());
    // Half of a surrogate pair would not come back from the wire as it left.
    int end =
        prefix.offsetByCodePoints(
            0, Math.min(prefix.codePointCount(0, prefix.length()), MAX_PREFIX_CHARS));
    return prefix.substring(0, end) + "-" + randomIds.get();
  }

  void add(String groupId, String memberId) {
    oldestFirst.add(new Invitation(groupId, memberId));
    if (oldestFirst.size() > MAX_OPEN) {
      oldestFirst.remove(oldestFirst.iterator().next());
    }
  }

  /** Whether the id was open. It is not any longer. */
  boolean redeem(String groupId, String memberId) {
    return oldestFirst.remove(new Invitation(groupId, memberId));
  }
}
