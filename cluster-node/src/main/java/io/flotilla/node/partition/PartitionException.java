package io.flotilla.node.partition;

import java.util.List;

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
    /** The batch claims to carry a broker's timestamps, or has one that is too far from now. */
    INVALID_TIMESTAMP,
    /** The node has no memory for the batch just now, so sending it again may help. */
    NO_ROOM,
    /** The topic's cleanup policy does not let records be deleted. */
    KEPT_BY_POLICY,
    /** The topic is one of the cluster's own. */
    INTERNAL_TOPIC
  }

  /** One of the records that a batch was refused for, by its place in the batch. */
  public record BadRecord(int index, String message) {}

  private final Reason reason;
  private final transient List<BadRecord> badRecords;

  PartitionException(Reason reason, String message) {
    this(reason, message, List.of());
  }

  /** Refusals are routine, so they carry no stack trace. */
  PartitionException(Reason reason, String message, List<BadRecord> badRecords) {
    super(message, null, false, false);
    this.reason = reason;
    this.badRecords = List.copyOf(badRecords);
  }

  /** Empty if the fault lies with the whole batch or request. */
  public List<BadRecord> badRecords() {
    return badRecords;
  }

  public Reason reason() {
    return reason;
  }
}
