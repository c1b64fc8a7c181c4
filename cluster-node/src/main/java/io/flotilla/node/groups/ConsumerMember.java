package io.flotilla.node.groups;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A member of the consumer protocol, in which the coordinator assigns the partitions (KIP-848).
 *
 * @param target what it is to own once the others have let go
 */
public record ConsumerMember(
    String id,
    Identity identity,
    @Nullable String rackId,
    int rebalanceTimeoutMillis,
    Subscription subscription,
    Set<PartitionId> target,
    Holding holding)
    implements Member {
  /**
   * What a member wants to read.
   *
   * @param pattern in RE2 syntax, or empty
   * @param assignor its preference, if it has one
   */
  public record Subscription(Set<String> topics, String pattern, @Nullable String assignor) {
    public static final Subscription NONE = new Subscription(Set.of(), "", null);

    public Subscription {
      topics = Set.copyOf(topics);
    }
  }

  public ConsumerMember {
    target = Set.copyOf(target);
  }

  public ConsumerMember withTarget(Set<PartitionId> next) {
    return new ConsumerMember(
        id, identity, rackId, rebalanceTimeoutMillis, subscription, next, holding);
  }

  public ConsumerMember withHolding(Holding next) {
    return new ConsumerMember(
        id, identity, rackId, rebalanceTimeoutMillis, subscription, target, next);
  }
}
