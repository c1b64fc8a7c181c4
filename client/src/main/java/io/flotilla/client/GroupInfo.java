package io.flotilla.client;

import java.util.List;

/** A consumer group. */
public record GroupInfo(String id, State state, Protocol protocol) {
  /** Whether a group has members, and whether partitions are moving between them. */
  public enum State {
    EMPTY,
    REBALANCING,
    STABLE
  }

  /** How a group's partitions are assigned. */
  public enum Protocol {
    /** By a member, as Kafka's clients do by default. Also a group that only has offsets. */
    CLASSIC,
    /** By the coordinator, as for this client, and Kafka's with {@code group.protocol=consumer}. */
    CONSUMER
  }

  /** A consumer in a group. */
  public record Member(String id, String clientId, String host) {}

  /**
   * A group with its members. {@link Admin#lag} tells which partitions each of them owns.
   *
   * @param coordinator the id of the node that coordinates it
   */
  public record Details(GroupInfo group, int coordinator, List<Member> members) {}
}
