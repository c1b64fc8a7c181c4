package io.flotilla.node.kafka.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Objects;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.jspecify.annotations.Nullable;

/** One decoded request. */
public final class Request {
  private static final int MAX_FIELDS_WITH_PARTITIONS = 400_000;
  private static final int MAX_FIELDS = 50_000;
  private static final int HEAP_BYTES_PER_FIELD = 64;

  private final ApiKeys api;
  private final short version;
  private final int correlationId;
  private final String clientId;
  private final ApiMessage body;
  private final FieldReader fields;

  private Request(
      ApiKeys api,
      short version,
      int correlationId,
      String clientId,
      ApiMessage body,
      FieldReader fields) {
    this.api = api;
    this.version = version;
    this.correlationId = correlationId;
    this.clientId = clientId;
    this.body = body;
    this.fields = fields;
  }

  /** Decodes a frame. An ApiVersions request of an unknown version gets an empty body. */
  static Request decode(ByteBuf frame, Service service) {
    ApiKeys api = ApiKeys.forId(frame.getShort(0));
    short version = frame.getShort(Short.BYTES);
    int correlationId = frame.getInt(2 * Short.BYTES);
    boolean served = service.serves(api, version);
    if (!served && api != ApiKeys.API_VERSIONS) {
      throw new BadRequestException("version " + version + " of " + api.name + " is not served");
    }
    FieldReader fields = new FieldReader(frame, maxFields(api));
    ApiMessage body = api.messageType.newRequest();
    RequestHeaderData header = new RequestHeaderData();
    if (served) {
      try {
        header.read(fields, api.requestHeaderVersion(version));
        body.read(fields, version);
      } catch (BadRequestException e) {
        throw e;
      } catch (RuntimeException e) {
        // Kafka's decoders throw plain runtime exceptions at whatever they cannot read.
        throw new BadRequestException("its " + api.name + " request is malformed: " + e, e);
      }
    }
    String clientId = Objects.requireNonNullElse(header.clientId(), "");
    return new Request(api, version, correlationId, clientId, body, fields);
  }

  private static int maxFields(ApiKeys api) {
    return switch (api) {
      case PRODUCE, FETCH, LIST_OFFSETS, DELETE_RECORDS, OFFSET_FOR_LEADER_EPOCH ->
          MAX_FIELDS_WITH_PARTITIONS;
      default -> MAX_FIELDS;
    };
  }

  public ApiKeys api() {
    return api;
  }

  public short version() {
    return version;
  }

  public String clientId() {
    return clientId;
  }

  public ApiMessage body() {
    return body;
  }

  /**
   * The bytes of one of the body's records fields, still in the frame, with a reference that the
   * caller must release. Valid only during {@link Service#serve}.
   */
  public ByteBuf retainRecords(@Nullable BaseRecords field) {
    return field == null ? Unpooled.EMPTY_BUFFER : fields.bytesOf(field).retain();
  }

  int correlationId() {
    return correlationId;
  }

  /** An ApiVersions request of an unknown version is answered in the one that all clients read. */
  short replyVersion() {
    return api.isVersionSupported(version) ? version : 0;
  }

  boolean expectsReply() {
    return !(body instanceof ProduceRequestData produce && produce.acks() == 0);
  }

  /** An estimate of the heap that the request and the work on it take. */
  long heapBytes() {
    return (long) fields.fields() * HEAP_BYTES_PER_FIELD;
  }
}
