package io.flotilla.node.groups;

/** A member of a group, as it is stored. */
public sealed interface Member permits ClassicMember, ConsumerMember {
  String id();

  Identity identity();

  /** How long the member may take to rejoin, or to give up partitions. */
  int rebalanceTimeoutMillis();
}
