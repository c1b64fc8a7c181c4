package io.flotilla.node.partition;

/** A request that breaks a partition's rules. Nothing was appended. */
public final class PartitionException extends RuntimeException {
  /** Why a request was refused. */
  public enum Reason {
    /** The topic does not exist, or has no such partition. */
    UNKNOWN_PARTITION,
    /** Another node leads the partition, or none does. */
    NOT_LEADER,
    /** The caller knows an older leader epoch than this node. */
    STALE_LEADER_EPOCH,
    /** The caller knows a newer leader epoch than this node. */
    UNKNOWN_LEADER_EPOCH,
    /** The batch was damaged on its way, so sending it again may help. */
    CORRUPT_BATCH,
    /** The batch is not well formed, or of a kind that a producer may not send. */
    INVALID_RECORDS,
    /** The batch is larger than the topic takes, or expands past the limit. */
    BATCH_TOO_LARGE,
    /** The batch claims to carry a broker's timestamps. */
    INVALID_TIMESTAMP
  }

  private final Reason reason;

  /** Refusals are routine, so they carry no stack trace. */
  PartitionException(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
