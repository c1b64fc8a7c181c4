package io.flotilla.node.grpc.call;

import io.flotilla.log.LogException;
import io.flotilla.node.cluster.ClusterException;
import io.flotilla.node.coordinator.CoordinatorException;
import io.flotilla.node.groups.GroupException;
import io.flotilla.node.partition.PartitionException;
import io.flotilla.node.settings.SettingsException;
import io.flotilla.v1.CommonProto.Failure.Reason;
import java.util.Optional;

/** The contract's reason for each refusal of the layers below. */
final class Reasons {
  private Reasons() {}

  /** Empty if the cause is no refusal. */
  static Optional<Reason> of(Throwable cause) {
    if (cause instanceof PartitionException refusal) {
      return Optional.of(of(refusal.reason()));
    }
    if (cause instanceof LogException refusal) {
      return Optional.of(of(refusal.reason()));
    }
    if (cause instanceof ClusterException refusal) {
      return Optional.of(of(refusal.reason()));
    }
    if (cause instanceof GroupException refusal) {
      return Optional.of(of(refusal.reason()));
    }
    if (cause instanceof CoordinatorException) {
      return Optional.of(Reason.UNAVAILABLE);
    }
    return cause instanceof SettingsException
        ? Optional.of(Reason.INVALID_REQUEST)
        : Optional.empty();
  }

  /** Whether the request may take effect all the same. */
  static boolean leavesOutcomeOpen(Throwable cause) {
    if (cause instanceof LogException refusal) {
      return switch (refusal.reason()) {
        case NOT_LEADER,
            NOT_ENOUGH_REPLICAS_AFTER_APPEND,
            TIMED_OUT,
            UNREACHABLE,
            DIRECTORY_OFFLINE ->
            true;
        case NOT_ENOUGH_REPLICAS,
            DISK_FULL,
            UNREADABLE,
            OFFSET_OUT_OF_RANGE,
            INVALID_BATCH,
            OUT_OF_ORDER_SEQUENCE,
            STALE_PRODUCER_EPOCH ->
            false;
      };
    }
    if (cause instanceof ClusterException refusal) {
      return refusal.reason() == ClusterException.Reason.TIMED_OUT;
    }
    return cause instanceof CoordinatorException || of(cause).isEmpty();
  }

  private static Reason of(PartitionException.Reason reason) {
    return switch (reason) {
      case UNKNOWN_PARTITION -> Reason.UNKNOWN_TOPIC;
      case NOT_LEADER, STALE_LEADER_EPOCH, UNKNOWN_LEADER_EPOCH -> Reason.NOT_LEADER;
      case CORRUPT_BATCH, INVALID_RECORDS, INVALID_TIMESTAMP -> Reason.INVALID_RECORD;
      case BATCH_TOO_LARGE -> Reason.RECORD_TOO_LARGE;
      case NO_ROOM -> Reason.UNAVAILABLE;
      case KEPT_BY_POLICY, INTERNAL_TOPIC -> Reason.INVALID_REQUEST;
    };
  }

  private static Reason of(LogException.Reason reason) {
    return switch (reason) {
      case NOT_LEADER -> Reason.NOT_LEADER;
      case UNREACHABLE -> Reason.UNAVAILABLE;
      case NOT_ENOUGH_REPLICAS, NOT_ENOUGH_REPLICAS_AFTER_APPEND -> Reason.NOT_ENOUGH_REPLICAS;
      case TIMED_OUT -> Reason.TIMED_OUT;
      case DISK_FULL, DIRECTORY_OFFLINE, UNREADABLE -> Reason.STORAGE_FAILURE;
      case OFFSET_OUT_OF_RANGE -> Reason.OFFSET_OUT_OF_RANGE;
      case INVALID_BATCH -> Reason.INVALID_RECORD;
      case OUT_OF_ORDER_SEQUENCE, STALE_PRODUCER_EPOCH -> Reason.OUT_OF_SEQUENCE;
    };
  }

  private static Reason of(ClusterException.Reason reason) {
    return switch (reason) {
      case INVALID_TOPIC_NAME,
          INVALID_PARTITIONS,
          INVALID_REPLICATION_FACTOR,
          INVALID_ASSIGNMENT,
          INVALID_SETTING,
          INVALID_REQUEST ->
          Reason.INVALID_REQUEST;
      case TOPIC_EXISTS -> Reason.TOPIC_EXISTS;
      case UNKNOWN_TOPIC, UNKNOWN_TOPIC_ID -> Reason.UNKNOWN_TOPIC;
      case TOO_MANY_REPLICAS -> Reason.LIMIT_REACHED;
      case UNAVAILABLE -> Reason.UNAVAILABLE;
      case TIMED_OUT -> Reason.TIMED_OUT;
    };
  }

  private static Reason of(GroupException.Reason reason) {
    return switch (reason) {
      case INVALID_GROUP_ID,
          INVALID_REQUEST,
          INVALID_SESSION_TIMEOUT,
          INVALID_PATTERN,
          UNSUPPORTED_ASSIGNOR,
          METADATA_TOO_LARGE ->
          Reason.INVALID_REQUEST;
      case UNKNOWN_GROUP -> Reason.UNKNOWN_GROUP;
      case UNKNOWN_PARTITION -> Reason.UNKNOWN_TOPIC;
      case UNKNOWN_MEMBER, ILLEGAL_GENERATION, FENCED_EPOCH, FENCED_INSTANCE ->
          Reason.MEMBER_FENCED;
      case STALE_EPOCH -> Reason.STALE_MEMBER_EPOCH;
      case INCONSISTENT_PROTOCOL, INSTANCE_IN_USE, NOT_EMPTY, SUBSCRIBED_TO_TOPIC, REBALANCING ->
          Reason.GROUP_IN_USE;
      case GROUP_FULL, OFFSETS_FULL -> Reason.LIMIT_REACHED;
    };
  }
}
