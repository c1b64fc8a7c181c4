package io.flotilla.client.link;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.TopicPartition;
import io.flotilla.v1.CommonProto.Failure;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Makes the exceptions that callers see. */
public final class Failures {
  private Failures() {}

  /** A reason that is newer than this client counts as INTERNAL, with its flags kept. */
  public static FlotillaException of(Failure failure) {
    Reason reason =
        failure.getReason() == Failure.Reason.UNRECOGNIZED
            ? Reason.INTERNAL
            : Reason.valueOf(failure.getReason().name());
    return new FlotillaException(
        reason, failure.getMessage(), failure.getRetriable(), failure.getOutcomeUnknown());
  }

  /** Unwraps what a future has failed with. */
  public static FlotillaException of(Throwable failure) {
    if ((failure instanceof CompletionException || failure instanceof ExecutionException)
        && failure.getCause() != null) {
      return of(failure.getCause());
    }
    if (failure instanceof FlotillaException known) {
      return known;
    }
    FlotillaException fault =
        new FlotillaException(Reason.INTERNAL, "The client failed: " + failure, false, true);
    fault.initCause(failure);
    return fault;
  }

  /** Translates the end of a call to the node at this address. */
  public static FlotillaException ofCall(Throwable end, String address) {
    Status status = Status.fromThrowable(end);
    Failure told = detailOf(end);
    if (told != null) {
      return of(told);
    }
    Throwable cause = status.getCause();
    if (cause instanceof ConnectException
        || cause instanceof UnknownHostException
        || (cause != null && cause.getCause() instanceof UnknownHostException)) {
      String why =
          cause instanceof ConnectException ? "no node listens there" : "the name does not resolve";
      return new FlotillaException(
          Reason.UNREACHABLE, "Cannot connect to " + address + ": " + why + ".", true, false);
    }
    return switch (status.getCode()) {
      case DEADLINE_EXCEEDED ->
          new FlotillaException(
              Reason.TIMED_OUT, "The node at " + address + " did not answer in time.", true, true);
      case UNIMPLEMENTED, RESOURCE_EXHAUSTED, PERMISSION_DENIED, UNAUTHENTICATED ->
          refused(
              Reason.INVALID_REQUEST,
              "The server at %s refused the call (%s).".formatted(address, summaryOf(status)));
      default ->
          new FlotillaException(
              Reason.UNREACHABLE,
              "The connection to %s broke (%s).".formatted(address, summaryOf(status)),
              true,
              true);
    };
  }

  /** For something that changed nothing, and that is no use repeating. */
  public static FlotillaException refused(Reason reason, String message) {
    return new FlotillaException(reason, message, false, false);
  }

  public static FlotillaException closed(boolean outcomeUnknown) {
    return new FlotillaException(Reason.CANCELLED, "The client was closed.", false, outcomeUnknown);
  }

  /** Also restores the thread's flag. */
  public static FlotillaException interrupted(boolean outcomeUnknown) {
    Thread.currentThread().interrupt();
    return new FlotillaException(
        Reason.CANCELLED, "The thread was interrupted.", false, outcomeUnknown);
  }

  /** The last attempt's failure, with what all the attempts together leave open. */
  public static FlotillaException withOutcome(FlotillaException last, boolean outcomeUnknown) {
    FlotillaException all =
        new FlotillaException(last.reason(), last.getMessage(), last.isRetriable(), outcomeUnknown);
    all.initCause(last.getCause());
    return all;
  }

  /** What a poll throws about one partition. */
  public static FlotillaException ofPoll(FlotillaException cause, TopicPartition partition) {
    FlotillaException failure =
        new FlotillaException(
            cause.reason(), cause.getMessage(), cause.isRetriable(), false, partition);
    failure.initCause(cause.getCause());
    return failure;
  }

  private static String summaryOf(Status status) {
    return requireNonNullElse(status.getDescription(), "")
        .lines()
        .findFirst()
        .orElse(status.getCode().name());
  }

  private static @Nullable Failure detailOf(Throwable end) {
    com.google.rpc.Status status = StatusProto.fromThrowable(end);
    try {
      for (Any detail : status == null ? List.<Any>of() : status.getDetailsList()) {
        if (detail.isSameTypeAs(Failure.getDefaultInstance())) {
          return detail.unpackSameTypeAs(Failure.getDefaultInstance());
        }
      }
      return null;
    } catch (InvalidProtocolBufferException e) {
      return Failure.newBuilder()
          .setMessage("A node's answer cannot be read: " + e)
          .setOutcomeUnknown(true)
          .build();
    }
  }
}
