package io.flotilla.client;

import java.util.Set;

/**
 * Hears which partitions a subscribed {@link Consumer} gains and loses. It is called from within
 * {@code poll} and {@code close}, never with an empty set, and may use the consumer.
 */
public interface RebalanceListener {
  /** Nothing has been read from these yet, so this is the place to seek. */
  default void onAssigned(Set<TopicPartition> partitions) {}

  /** No other member gets these until this returns, so this is the place to commit. */
  default void onRevoked(Set<TopicPartition> partitions) {}

  /**
   * The consumer was out of its group, and others may be reading these. It is too late to commit.
   */
  default void onLost(Set<TopicPartition> partitions) {}
}
