package io.flotilla.node.grpc.call;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import io.flotilla.v1.CommonProto.Failure;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.grpc.ServiceDescriptor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Counts the fields of a large request before it is parsed. A field takes two bytes on the wire and
 * may take a hundred on the heap, so the limit on bytes alone would not protect the node.
 *
 * @param standIn what a unary method gets in place of a request with too many, since gRPC tells a
 *     caller nothing about an exception here. A stream just fails
 */
record BoundedRequests<Q>(PrototypeMarshaller<Q> plain, @Nullable Q standIn)
    implements PrototypeMarshaller<Q> {
  private static final int MAX_FIELDS = 500_000;

  /** The same service, with every method's requests bounded. */
  static ServiceDescriptor of(ServiceDescriptor service) {
    ServiceDescriptor.Builder bounded =
        ServiceDescriptor.newBuilder(service.getName())
            .setSchemaDescriptor(service.getSchemaDescriptor());
    service.getMethods().forEach(method -> bounded.addMethod(of(method)));
    return bounded.build();
  }

  private static <Q, R> MethodDescriptor<Q, R> of(MethodDescriptor<Q, R> method) {
    PrototypeMarshaller<Q> plain = (PrototypeMarshaller<Q>) method.getRequestMarshaller();
    Message empty =
        ((Message) requireNonNull(plain.getMessagePrototype())).newBuilderForType().build();
    Q standIn =
        method.getType() == MethodDescriptor.MethodType.UNARY
            ? plain.getMessageClass().cast(empty)
            : null;
    return method.toBuilder().setRequestMarshaller(new BoundedRequests<>(plain, standIn)).build();
  }

  /**
   * Returns the request of a unary method, or throws a {@link Refusal} if it was too large to
   * parse.
   */
  @SuppressWarnings("ReferenceEquality") // An empty request equals the stand-in.
  static <Q> Q checked(MethodDescriptor<Q, ?> method, Q request) {
    if (request == ((BoundedRequests<Q>) method.getRequestMarshaller()).standIn) {
      throw tooMany();
    }
    return request;
  }

  private static Refusal tooMany() {
    return Refusal.of(
        Failure.Reason.LIMIT_REACHED,
        "A request has at most " + MAX_FIELDS + " fields: send fewer records at a time.");
  }

  @Override
  public Q parse(InputStream request) {
    try {
      // A compressed request does not know its length, and cannot be read twice.
      InputStream bytes =
          request.markSupported() ? request : new ByteArrayInputStream(request.readAllBytes());
      if (bytes.available() > MAX_FIELDS) {
        bytes.mark(Integer.MAX_VALUE);
        Descriptor type = ((Message) getMessagePrototype()).getDescriptorForType();
        if (count(CodedInputStream.newInstance(bytes), type, MAX_FIELDS) < 0) {
          return Optional.ofNullable(standIn).orElseThrow(BoundedRequests::tooMany);
        }
        bytes.reset();
      }
      return plain.parse(bytes);
    } catch (IOException e) {
      throw Refusal.invalid("The request cannot be read: " + e.getMessage()).toStatus();
    }
  }

  /**
   * Returns how many more fields are allowed after one message, or less than none. A packed number
   * may be one byte.
   */
  private static int count(CodedInputStream in, Descriptor type, int allowed) throws IOException {
    int left = allowed;
    for (int tag = in.readTag(); tag != 0 && left >= 0; tag = in.readTag()) {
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

  @Override
  public InputStream stream(Q request) {
    return plain.stream(request);
  }

  @Override
  public Q getMessagePrototype() {
    return requireNonNull(plain.getMessagePrototype());
  }

  @Override
  public Class<Q> getMessageClass() {
    return plain.getMessageClass();
  }
}
