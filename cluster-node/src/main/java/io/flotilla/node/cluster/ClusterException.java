package io.flotilla.node.cluster;

import static java.util.Objects.requireNonNull;

/** A refusal by the core. The message is one sentence for the client. */
public final class ClusterException extends RuntimeException {
  /** Why a request was refused. */
  public enum Reason {
    /** The name breaks the rules, or collides with that of another topic. */
    INVALID_TOPIC_NAME,
    TOPIC_EXISTS,
    /** No topic has this name. */
    UNKNOWN_TOPIC,
    /** No topic has this id. */
    UNKNOWN_TOPIC_ID,
    /** The count is not positive, or is no increase. */
    INVALID_PARTITIONS,
    /** The factor is not positive, or is above the number of nodes. */
    INVALID_REPLICATION_FACTOR,
    /** Replicas that were assigned by hand are uneven, repeated or on unknown nodes. */
    INVALID_ASSIGNMENT,
    /** A topic has no such setting, or the setting cannot have that value. */
    INVALID_SETTING,
    /** The parts of the request contradict each other. */
    INVALID_REQUEST,
    /** A node would hold more replicas than the limit. */
    TOO_MANY_REPLICAS,
    /** No majority can take a change now, or too many are waiting. Worth trying again. */
    UNAVAILABLE,
    /** The time ran out. The change may still take effect. Worth trying again. */
    TIMED_OUT
  }

  private final Reason reason;

  /** Refusals are routine and cross threads, so they carry no stack trace. */
  public ClusterException(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  public Reason reason() {
    return reason;
  }
}
