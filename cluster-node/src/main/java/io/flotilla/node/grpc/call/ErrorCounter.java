package io.flotilla.node.grpc.call;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import io.flotilla.node.traffic.Protocol;
import io.flotilla.node.traffic.Traffic;
import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.RecordsProto.FetchResponse;
import io.flotilla.v1.RecordsProto.ProduceResponse;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.util.List;

/** Interceptors that count the failures that callers are told. */
record ErrorCounter(Traffic traffic) {
  /** Counts the failures that end a call. */
  <Q, R> ServerCall.Listener<Q> watchEnd(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    return next.startCall(
        new SimpleForwardingServerCall<>(call) {
          @Override
          public void close(Status status, Metadata trailers) {
            if (!status.isOk()) {
              count(call, reasonOf(status, trailers));
            }
            super.close(status, trailers);
          }
        },
        headers);
  }

  /** Counts the failures of single batches and partitions. It has to see responses as messages. */
  <Q, R> ServerCall.Listener<Q> watchParts(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    return next.startCall(
        new SimpleForwardingServerCall<>(call) {
          @Override
          public void sendMessage(R message) {
            countParts(call, message);
            super.sendMessage(message);
          }
        },
        headers);
  }

  private void countParts(ServerCall<?, ?> call, Object message) {
    if (message instanceof ProduceResponse response) {
      for (var receipt : response.getReceiptsList()) {
        if (receipt.hasFailure()) {
          count(call, receipt.getFailure().getReason());
        }
      }
    } else if (message instanceof FetchResponse response) {
      for (var part : response.getPartsList()) {
        if (part.hasFailure()) {
          count(call, part.getFailure().getReason());
        }
      }
    }
  }

  private void count(ServerCall<?, ?> call, Enum<?> code) {
    traffic.refused(
        Protocol.GRPC, String.valueOf(call.getMethodDescriptor().getBareMethodName()), code.name());
  }

  /** What gRPC itself refuses has only a status. */
  private static Enum<?> reasonOf(Status status, Metadata trailers) {
    List<Any> details = StatusProto.fromStatusAndTrailers(status, trailers).getDetailsList();
    try {
      return details.isEmpty()
          ? status.getCode()
          : details.get(0).unpack(Failure.class).getReason();
    } catch (InvalidProtocolBufferException notOurs) {
      return status.getCode();
    }
  }
}
