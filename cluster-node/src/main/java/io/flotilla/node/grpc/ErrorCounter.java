package io.flotilla.node.grpc;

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
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.util.List;

/** Counts the failures that end a call, and those of single batches and partitions within one. */
record ErrorCounter(Traffic traffic) implements ServerInterceptor {
  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    return next.startCall(new CountedCall<>(call, traffic), headers);
  }

  private static final class CountedCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
    private final Traffic traffic;

    CountedCall(ServerCall<Q, R> call, Traffic traffic) {
      super(call);
      this.traffic = traffic;
    }

    @Override
    public void sendMessage(R message) {
      if (message instanceof ProduceResponse response) {
        for (var receipt : response.getReceiptsList()) {
          if (receipt.hasFailure()) {
            count(receipt.getFailure().getReason());
          }
        }
      } else if (message instanceof FetchResponse response) {
        for (var part : response.getPartsList()) {
          if (part.hasFailure()) {
            count(part.getFailure().getReason());
          }
        }
      }
      super.sendMessage(message);
    }

    @Override
    public void close(Status status, Metadata trailers) {
      if (!status.isOk()) {
        count(reasonOf(status, trailers));
      }
      super.close(status, trailers);
    }

    private void count(Enum<?> code) {
      traffic.refused(
          Protocol.GRPC, String.valueOf(getMethodDescriptor().getBareMethodName()), code.name());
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
}
