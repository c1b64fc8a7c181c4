package io.flotilla.log;

/** A refusal: the log is unharmed, and the reason says what the caller can do next. */
public final class LogException extends RuntimeException {
  /** Why a call was refused. */
  public enum Reason {
    /** This replica does not serve, or is gone. An append that was under way may still commit. */
    NOT_LEADER,
    /** Too few replicas are in sync. Nothing was appended. */
    NOT_ENOUGH_REPLICAS,
    /** Replicas fell out of sync during the wait. The records may still become readable. */
    NOT_ENOUGH_REPLICAS_AFTER_APPEND,
    /** The wait ran out. An append may still commit. */
    TIMED_OUT,
    /** The disk is full. Nothing was appended. */
    DISK_FULL,
    /** The replica is in a data directory that has failed. */
    DIRECTORY_OFFLINE,
    /** Stored records could not be read, or failed their checksum. */
    UNREADABLE,
    /** The offset lies outside the log. */
    OFFSET_OUT_OF_RANGE,
    /** The bytes are not one whole record batch of format 2, or are more than a log takes. */
    INVALID_BATCH,
    /** The batch's sequence number does not follow its producer's last one. */
    OUT_OF_ORDER_SEQUENCE,
    /** The batch's producer has since written with a higher epoch. */
    STALE_PRODUCER_EPOCH,
    /** The other node cannot be reached. A call that was under way may still take effect. */
    UNREACHABLE
  }

  private final Reason reason;

  /** Refusals are routine and cross threads, so they carry no stack trace. */
  public LogException(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
