package io.flotilla.node.grpc.call;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.flotilla.v1.CommonProto.Failure;
import io.grpc.KnownLength;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Counts the fields of a large request before it is parsed. A field takes two bytes on the wire and
 * may take a hundred on the heap, so the limit on bytes alone would not protect the node.
 */
final class BoundedRequests implements ServerInterceptor {
  private static final int MAX_FIELDS = 500_000;

  private BoundedRequests() {}

  /** The same service, in which a request that is too large or unreadable ends its call. */
  static ServerServiceDefinition around(ServerServiceDefinition service) {
    return ServerInterceptors.intercept(
        ServerInterceptors.useMarshalledMessages(service, new AsTheyAre()), new BoundedRequests());
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    return new Gate<>(call, next.startCall(call, headers));
  }

  /** Returns the same bytes, or throws a {@link Refusal}. */
  private static InputStream checked(InputStream request, Descriptor type) throws IOException {
    // A compressed request does not know its length.
    InputStream bytes =
        request instanceof KnownLength && request.markSupported()
            ? request
            : new ByteArrayInputStream(request.readAllBytes());
    if (bytes.available() > MAX_FIELDS) {
      bytes.mark(Integer.MAX_VALUE);
      if (count(CodedInputStream.newInstance(bytes), type, MAX_FIELDS) < 0) {
        throw Refusal.of(
            Failure.Reason.LIMIT_REACHED,
            "A request has at most " + MAX_FIELDS + " fields: send fewer records at a time.");
      }
      bytes.reset();
    }
    return bytes;
  }

  /**
   * Returns how many more fields are allowed after one message, or less than none. A packed number
   * may be one byte.
   */
  private static int count(CodedInputStream in, Descriptor type, int allowed) throws IOException {
    int left = allowed;
    while (left >= 0 && !in.isAtEnd()) {
      int tag = in.readTag();
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      int wireType = WireFormat.getTagWireType(tag);
      left--;
      if (wireType == WireFormat.WIRETYPE_START_GROUP) {
        throw new IOException("it has a group, and the contract has none.");
      } else if (field == null || wireType != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        in.skipField(tag);
      } else if (field.getType() == FieldDescriptor.Type.MESSAGE) {
        int outer = in.pushLimit(in.readRawVarint32());
        left = count(in, field.getMessageType(), left);
        in.popLimit(outer);
      } else {
        int length = in.readRawVarint32();
        in.skipRawBytes(length);
        left -= field.isPackable() ? length : 0;
      }
    }
    return left;
  }

  /** The one that gRPC offers for streams buffers each response, which copies it twice more. */
  private static final class AsTheyAre implements MethodDescriptor.Marshaller<InputStream> {
    @Override
    public InputStream stream(InputStream message) {
      return message;
    }

    @Override
    public InputStream parse(InputStream message) {
      return message;
    }
  }

  /** Stands before one call's handler. To that, a refusal looks as if the caller had left. */
  private static final class Gate<Q> extends ServerCall.Listener<Q> {
    private final ServerCall<Q, ?> call;
    private ServerCall.Listener<Q> handler;
    private boolean refused;

    Gate(ServerCall<Q, ?> call, ServerCall.Listener<Q> handler) {
      this.call = call;
      this.handler = handler;
    }

    @Override
    @SuppressWarnings("unchecked") // Every message is an InputStream at this point.
    public void onMessage(Q request) {
      if (refused) {
        return;
      }
      var method =
          (ProtoMethodDescriptorSupplier)
              requireNonNull(call.getMethodDescriptor().getSchemaDescriptor());
      try {
        handler.onMessage(
            (Q) checked((InputStream) request, method.getMethodDescriptor().getInputType()));
      } catch (Refusal tooMany) {
        refuse(tooMany);
      } catch (IOException | StatusRuntimeException e) {
        refuse(Refusal.invalid("The request cannot be read: " + e.getMessage()));
      }
    }

    @Override
    public void onHalfClose() {
      handler.onHalfClose();
    }

    @Override
    public void onReady() {
      handler.onReady();
    }

    @Override
    public void onCancel() {
      handler.onCancel();
    }

    @Override
    public void onComplete() {
      handler.onComplete();
    }

    /** A stream's earlier requests that have no answer yet may still take effect. */
    private void refuse(Refusal refusal) {
      refused = true;
      handler.onCancel();
      handler = new ServerCall.Listener<>() {};
      boolean alone = call.getMethodDescriptor().getType().clientSendsOneMessage();
      StatusRuntimeException end = (alone ? refusal : refusal.inDoubt()).toStatus();
      call.close(end.getStatus(), requireNonNull(end.getTrailers()));
    }
  }
}
