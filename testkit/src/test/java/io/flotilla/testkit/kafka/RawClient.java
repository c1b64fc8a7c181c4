package io.flotilla.testkit.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** One connection that sends exactly what a test gives it, and retries nothing. */
final class RawClient implements AutoCloseable {
  private static final int READ_TIMEOUT_MILLIS = 30_000;

  private final Socket socket;
  private final DataInputStream in;
  private final Queue<RequestHeader> unanswered = new ArrayDeque<>();
  private int correlationId;

  RawClient(String address) {
    int colon = address.lastIndexOf(':');
    try {
      socket =
          new Socket(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
      socket.setSoTimeout(READ_TIMEOUT_MILLIS);
      socket.setTcpNoDelay(true);
      in = new DataInputStream(socket.getInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static short latestVersionOf(ApiMessage request) {
    return ApiKeys.forId(request.apiKey()).latestVersion(false);
  }

  <R extends ApiMessage> R call(ApiMessage request, Class<R> replyType) {
    return call(request, latestVersionOf(request), replyType);
  }

  <R extends ApiMessage> R call(ApiMessage request, int version, Class<R> replyType) {
    return send(request, version).receive(replyType);
  }

  RawClient send(ApiMessage request) {
    return send(request, latestVersionOf(request));
  }

  RawClient send(ApiMessage request, int version) {
    RequestHeader header =
        new RequestHeader(ApiKeys.forId(request.apiKey()), (short) version, "raw", ++correlationId);
    if (!(request instanceof ProduceRequestData produce && produce.acks() == 0)) {
      unanswered.add(header);
    }
    return sendFrame(
        RequestUtils.serialize(header.data(), header.headerVersion(), request, (short) version));
  }

  RawClient sendFrame(ByteBuffer frame) {
    int size = frame.remaining();
    return sendBytes(ByteBuffer.allocate(Integer.BYTES + size).putInt(size).put(frame).array());
  }

  RawClient sendBytes(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the next reply, which must be that of the oldest request and have no spare bytes. */
  <R extends ApiMessage> R receive(Class<R> replyType) {
    RequestHeader request = unanswered.remove();
    ByteBuffer frame = receiveFrame();
    ResponseHeader header = ResponseHeader.parse(frame, request.toResponseHeader().headerVersion());
    assertThat(header.correlationId()).isEqualTo(request.correlationId());
    ApiMessage reply = request.apiKey().messageType.newResponse();
    reply.read(new ByteBufferAccessor(frame), request.apiVersion());
    assertThat(frame.remaining()).isZero();
    return replyType.cast(reply);
  }

  ByteBuffer receiveFrame() {
    try {
      byte[] frame = new byte[in.readInt()];
      in.readFully(frame);
      return ByteBuffer.wrap(frame);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean hasReply() {
    try {
      return in.available() > 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void assertNoReplyFor(Duration time) {
    await().during(time).until(() -> !hasReply());
  }

  /**
   * The node closes the connection with no reply: cleanly, or with a reset if it had more to read.
   */
  void assertClosedByNode() {
    assertThatThrownBy(in::readByte).isInstanceOfAny(EOFException.class, SocketException.class);
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
