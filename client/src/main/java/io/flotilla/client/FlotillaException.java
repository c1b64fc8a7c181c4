package io.flotilla.client;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call that failed, after any retries that were safe. The message is one sentence. */
public final class FlotillaException extends RuntimeException {
  /** Why a call failed. */
  public enum Reason {
    /** A fault in a node, whose log says more. */
    INTERNAL,
    /** A name, count or setting breaks a rule. */
    INVALID_REQUEST,
    /** A record is damaged, or is one that its topic does not take. */
    INVALID_RECORD,
    /** A record is larger than its topic's {@code max.message.bytes}, or the producer's memory. */
    RECORD_TOO_LARGE,
    /** There is no such topic, or it has no such partition. */
    UNKNOWN_TOPIC,
    UNKNOWN_GROUP,
    TOPIC_EXISTS,
    /** The records at an offset are deleted, or were never written. */
    OFFSET_OUT_OF_RANGE,
    /** The group has members, or members of another kind. */
    GROUP_IN_USE,
    /**
     * An earlier batch was given up with its fate unknown, so a retry could write this one twice.
     */
    OUT_OF_SEQUENCE,
    /** The consumer has lost its partitions. It joins again at its next poll. */
    MEMBER_FENCED,
    /** The group kept changing while the consumer tried to commit. */
    STALE_MEMBER_EPOCH,
    /** A limit on replicas, members or stored offsets is reached. */
    LIMIT_REACHED,
    /** The partition has no leader. */
    NOT_LEADER,
    /** Fewer replicas are in sync than {@code min.insync.replicas}. */
    NOT_ENOUGH_REPLICAS,
    /** A node's disk is full, has failed, or holds damage that is not repaired yet. */
    STORAGE_FAILURE,
    /** A node is busy, or cannot reach the nodes that it needs. */
    UNAVAILABLE,
    /** No answer came in time, or the producer's memory stayed full. */
    TIMED_OUT,
    /** The client cannot connect to a node, or lost the connection. */
    UNREACHABLE,
    /** The client was closed, or the calling thread interrupted, before the answer came. */
    CANCELLED
  }

  private final Reason reason;
  private final boolean retriable;
  private final boolean outcomeUnknown;
  private final transient @Nullable TopicPartition partition;

  public FlotillaException(
      Reason reason, String message, boolean retriable, boolean outcomeUnknown) {
    this(reason, message, retriable, outcomeUnknown, null);
  }

  public FlotillaException(
      Reason reason,
      String message,
      boolean retriable,
      boolean outcomeUnknown,
      @Nullable TopicPartition partition) {
    super(message);
    this.partition = partition;
    this.reason = reason;
    this.retriable = retriable;
    this.outcomeUnknown = outcomeUnknown;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  public Reason reason() {
    return reason;
  }

  /** Whether the same call may succeed later. */
  public boolean isRetriable() {
    return retriable;
  }

  /**
   * Whether the record may have been written, or the change made, all the same. If not, it was
   * refused, and trying again cannot make a duplicate.
   */
  public boolean isOutcomeUnknown() {
    return outcomeUnknown;
  }

  /** The partition that a poll could not read, and so the one to seek in or to pause. */
  public Optional<TopicPartition> partition() {
    return Optional.ofNullable(partition);
  }
}
