package io.flotilla.node.grpc.call;

import com.google.protobuf.Any;
import io.flotilla.node.outcome.Causes;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.CommonProto.Failure.Reason;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A failure as a gRPC caller is told it. */
public final class Refusal extends RuntimeException {
  private static final Logger LOG = LoggerFactory.getLogger(Refusal.class);

  /** A sentence may quote the caller, and has to fit the 8 KiB of a call's trailers twice. */
  private static final int MAX_SENTENCE_CHARS = 400;

  private final Failure failure;

  public Refusal(Failure failure) {
    super(failure.getMessage(), null, false, false);
    this.failure = failure;
  }

  /** A refusal of something that has changed nothing. */
  public static Refusal of(Reason reason, String sentence) {
    return of(reason, sentence, false);
  }

  /** Translates what the layers below refuse. Anything else is a fault, and is logged. */
  public static Refusal of(Throwable failure) {
    Throwable cause = Causes.unwrap(failure);
    return cause instanceof Refusal refusal
        ? refusal
        : of(
            Reasons.of(cause).orElseGet(() -> fault(cause)),
            String.valueOf(cause.getMessage()),
            Reasons.leavesOutcomeOpen(cause));
  }

  public static Refusal invalid(String sentence) {
    return of(Reason.INVALID_REQUEST, sentence);
  }

  private static Refusal of(Reason reason, String sentence, boolean outcomeUnknown) {
    Status.Code code = codeOf(reason);
    return new Refusal(
        Failure.newBuilder()
            .setReason(reason)
            .setMessage(Causes.shorten(sentence, MAX_SENTENCE_CHARS))
            .setRetriable(code == Status.Code.UNAVAILABLE || code == Status.Code.DEADLINE_EXCEEDED)
            .setOutcomeUnknown(outcomeUnknown)
            .build());
  }

  public Failure failure() {
    return failure;
  }

  /** The same refusal of something that may have taken effect, in part or by another attempt. */
  public Refusal inDoubt() {
    return new Refusal(failure.toBuilder().setOutcomeUnknown(true).build());
  }

  /** What ends a call that fails as a whole. */
  public StatusRuntimeException toStatus() {
    return StatusProto.toStatusRuntimeException(
        com.google.rpc.Status.newBuilder()
            .setCode(codeOf(failure.getReason()).value())
            .setMessage(failure.getMessage())
            .addDetails(Any.pack(failure))
            .build());
  }

  private static Reason fault(Throwable cause) {
    LOG.error("A gRPC call failed unexpectedly", cause);
    return Reason.INTERNAL;
  }

  private static Status.Code codeOf(Reason reason) {
    return switch (reason) {
      case INTERNAL, UNRECOGNIZED -> Status.Code.INTERNAL;
      case INVALID_REQUEST, INVALID_RECORD, RECORD_TOO_LARGE -> Status.Code.INVALID_ARGUMENT;
      case UNKNOWN_TOPIC, UNKNOWN_GROUP -> Status.Code.NOT_FOUND;
      case TOPIC_EXISTS -> Status.Code.ALREADY_EXISTS;
      case OFFSET_OUT_OF_RANGE -> Status.Code.OUT_OF_RANGE;
      case GROUP_IN_USE -> Status.Code.FAILED_PRECONDITION;
      case OUT_OF_SEQUENCE, MEMBER_FENCED, STALE_MEMBER_EPOCH -> Status.Code.ABORTED;
      case LIMIT_REACHED -> Status.Code.RESOURCE_EXHAUSTED;
      case NOT_LEADER, NOT_ENOUGH_REPLICAS, STORAGE_FAILURE, UNAVAILABLE -> Status.Code.UNAVAILABLE;
      case TIMED_OUT -> Status.Code.DEADLINE_EXCEEDED;
    };
  }
}
