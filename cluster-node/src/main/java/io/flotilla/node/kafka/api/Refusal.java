package io.flotilla.node.kafka.api;

import io.flotilla.log.LogException;
import io.flotilla.node.cluster.ClusterException;
import io.flotilla.node.coordinator.CoordinatorException;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.outcome.Causes;
import io.flotilla.node.partition.PartitionException;
import io.flotilla.node.settings.SettingsException;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Kafka's error code for a request that is refused, with a sentence that names the cause. */
final class Refusal extends RuntimeException {
  private static final Logger LOG = LoggerFactory.getLogger(Refusal.class);

  /** A sentence may quote the client, and has to fit a string on the wire. */
  private static final int MAX_SENTENCE_CHARS = 1_000;

  private final Errors error;

  Refusal(Errors error, @Nullable String sentence) {
    super(
        Causes.shorten(sentence == null ? error.message() : sentence, MAX_SENTENCE_CHARS),
        null,
        false,
        false);
    this.error = error;
  }

  /** Translates what the layers below refuse. Anything else is a fault, and is logged. */
  static Refusal of(Throwable failure) {
    Throwable cause = Causes.unwrap(failure);
    return cause instanceof Refusal refusal
        ? refusal
        : new Refusal(errorFor(cause), cause.getMessage());
  }

  /** The code for one part of a request, which may not have been refused. */
  static short codeOf(@Nullable GroupException refusal) {
    return (refusal == null ? Errors.NONE : errorFor(refusal.reason())).code();
  }

  static Refusal invalidRequest(String sentence) {
    return new Refusal(Errors.INVALID_REQUEST, sentence);
  }

  Errors error() {
    return error;
  }

  short code() {
    return error.code();
  }

  private static Errors errorFor(Throwable failure) {
    if (failure instanceof PartitionException refusal) {
      return errorFor(refusal.reason());
    }
    if (failure instanceof LogException refusal) {
      return errorFor(refusal.reason());
    }
    if (failure instanceof ClusterException refusal) {
      return errorFor(refusal.reason());
    }
    if (failure instanceof GroupException refusal) {
      return errorFor(refusal.reason());
    }
    if (failure instanceof CoordinatorException refusal) {
      return errorFor(refusal.reason());
    }
    if (failure instanceof SettingsException) {
      return Errors.INVALID_CONFIG;
    }
    LOG.error("A request failed unexpectedly", failure);
    return Errors.UNKNOWN_SERVER_ERROR;
  }

  private static Errors errorFor(PartitionException.Reason reason) {
    return switch (reason) {
      case UNKNOWN_PARTITION -> Errors.UNKNOWN_TOPIC_OR_PARTITION;
      case NOT_LEADER -> Errors.NOT_LEADER_OR_FOLLOWER;
      case STALE_LEADER_EPOCH -> Errors.FENCED_LEADER_EPOCH;
      case UNKNOWN_LEADER_EPOCH -> Errors.UNKNOWN_LEADER_EPOCH;
      case CORRUPT_BATCH -> Errors.CORRUPT_MESSAGE;
      case INVALID_RECORDS -> Errors.INVALID_RECORD;
      case BATCH_TOO_LARGE -> Errors.MESSAGE_TOO_LARGE;
      case INVALID_TIMESTAMP -> Errors.INVALID_TIMESTAMP;
      case NO_ROOM -> Errors.REQUEST_TIMED_OUT;
      case KEPT_BY_POLICY -> Errors.POLICY_VIOLATION;
      case INTERNAL_TOPIC -> Errors.INVALID_TOPIC_EXCEPTION;
    };
  }

  private static Errors errorFor(LogException.Reason reason) {
    return switch (reason) {
      case NOT_LEADER, UNREACHABLE -> Errors.NOT_LEADER_OR_FOLLOWER;
      case NOT_ENOUGH_REPLICAS -> Errors.NOT_ENOUGH_REPLICAS;
      case NOT_ENOUGH_REPLICAS_AFTER_APPEND -> Errors.NOT_ENOUGH_REPLICAS_AFTER_APPEND;
      case TIMED_OUT -> Errors.REQUEST_TIMED_OUT;
      case DISK_FULL, DIRECTORY_OFFLINE, UNREADABLE -> Errors.KAFKA_STORAGE_ERROR;
      case OFFSET_OUT_OF_RANGE -> Errors.OFFSET_OUT_OF_RANGE;
      case INVALID_BATCH -> Errors.INVALID_RECORD;
      case OUT_OF_ORDER_SEQUENCE -> Errors.OUT_OF_ORDER_SEQUENCE_NUMBER;
      case STALE_PRODUCER_EPOCH -> Errors.INVALID_PRODUCER_EPOCH;
    };
  }

  private static Errors errorFor(CoordinatorException.Reason reason) {
    return switch (reason) {
      case NOT_COORDINATOR -> Errors.NOT_COORDINATOR;
      case BUSY -> Errors.COORDINATOR_LOAD_IN_PROGRESS;
      case UNAVAILABLE -> Errors.COORDINATOR_NOT_AVAILABLE;
    };
  }

  private static Errors errorFor(GroupException.Reason reason) {
    return switch (reason) {
      case INVALID_GROUP_ID -> Errors.INVALID_GROUP_ID;
      case INVALID_REQUEST -> Errors.INVALID_REQUEST;
      case INVALID_SESSION_TIMEOUT -> Errors.INVALID_SESSION_TIMEOUT;
      case INVALID_PATTERN -> Errors.INVALID_REGULAR_EXPRESSION;
      case UNSUPPORTED_ASSIGNOR -> Errors.UNSUPPORTED_ASSIGNOR;
      case UNKNOWN_GROUP -> Errors.GROUP_ID_NOT_FOUND;
      case UNKNOWN_MEMBER -> Errors.UNKNOWN_MEMBER_ID;
      case UNKNOWN_PARTITION -> Errors.UNKNOWN_TOPIC_OR_PARTITION;
      case INCONSISTENT_PROTOCOL -> Errors.INCONSISTENT_GROUP_PROTOCOL;
      case ILLEGAL_GENERATION -> Errors.ILLEGAL_GENERATION;
      case REBALANCING -> Errors.REBALANCE_IN_PROGRESS;
      case FENCED_EPOCH -> Errors.FENCED_MEMBER_EPOCH;
      case STALE_EPOCH -> Errors.STALE_MEMBER_EPOCH;
      case FENCED_INSTANCE -> Errors.FENCED_INSTANCE_ID;
      case INSTANCE_IN_USE -> Errors.UNRELEASED_INSTANCE_ID;
      case GROUP_FULL -> Errors.GROUP_MAX_SIZE_REACHED;
      case OFFSETS_FULL -> Errors.INVALID_COMMIT_OFFSET_SIZE;
      case METADATA_TOO_LARGE -> Errors.OFFSET_METADATA_TOO_LARGE;
      case NOT_EMPTY -> Errors.NON_EMPTY_GROUP;
      case SUBSCRIBED_TO_TOPIC -> Errors.GROUP_SUBSCRIBED_TO_TOPIC;
    };
  }

  private static Errors errorFor(ClusterException.Reason reason) {
    return switch (reason) {
      case INVALID_TOPIC_NAME -> Errors.INVALID_TOPIC_EXCEPTION;
      case TOPIC_EXISTS -> Errors.TOPIC_ALREADY_EXISTS;
      case UNKNOWN_TOPIC -> Errors.UNKNOWN_TOPIC_OR_PARTITION;
      case UNKNOWN_TOPIC_ID -> Errors.UNKNOWN_TOPIC_ID;
      case INVALID_PARTITIONS -> Errors.INVALID_PARTITIONS;
      case INVALID_REPLICATION_FACTOR -> Errors.INVALID_REPLICATION_FACTOR;
      case INVALID_ASSIGNMENT -> Errors.INVALID_REPLICA_ASSIGNMENT;
      case INVALID_SETTING -> Errors.INVALID_CONFIG;
      case INVALID_REQUEST -> Errors.INVALID_REQUEST;
      case TOO_MANY_REPLICAS -> Errors.POLICY_VIOLATION;
      case UNAVAILABLE, TIMED_OUT -> Errors.REQUEST_TIMED_OUT;
    };
  }
}
