package io.flotilla.node.groups;

/** A request that breaks a group's rules. The message is one sentence for the client. */
public final class GroupException extends RuntimeException {
  /** Why a request was refused. */
  public enum Reason {
    INVALID_GROUP_ID,
    /** A field is missing, too long, or contradicts another. */
    INVALID_REQUEST,
    INVALID_SESSION_TIMEOUT,
    INVALID_PATTERN,
    UNSUPPORTED_ASSIGNOR,
    /** No group has this id, or its members speak the other protocol. */
    UNKNOWN_GROUP,
    UNKNOWN_MEMBER,
    UNKNOWN_PARTITION,
    /** The member's protocols have nothing in common with the group's. */
    INCONSISTENT_PROTOCOL,
    /** A classic member names another generation than the group's. */
    ILLEGAL_GENERATION,
    /** The member has to join again first. */
    REBALANCING,
    /** The member's epoch is such that it must give up its partitions and join again. */
    FENCED_EPOCH,
    /** The member may try again with the epoch from its next heartbeat. */
    STALE_EPOCH,
    /** A later member has taken over this instance id. */
    FENCED_INSTANCE,
    /** The member that has this instance id has not left. */
    INSTANCE_IN_USE,
    /** The group, or the coordinator, has no room for this member or its metadata. */
    GROUP_FULL,
    /** The coordinator has no room for another offset. */
    OFFSETS_FULL,
    METADATA_TOO_LARGE,
    NOT_EMPTY,
    SUBSCRIBED_TO_TOPIC
  }

  private final Reason reason;

  /** Refusals are routine and cross threads, so they carry no stack trace. */
  public GroupException(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
