package io.flotilla.cli.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;

/**
 * Finds out what listens at an address. A client would retry until its time is up, and then know
 * only that it had failed. This takes a few milliseconds, and can name the mistake.
 */
final class Probe {
  static final Duration TIMEOUT = Duration.ofSeconds(4);

  /** HTTP/2's preface and an empty SETTINGS frame, to which a server answers with its own. */
  private static final byte[] HTTP2_GREETING =
      "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0".getBytes(US_ASCII);

  private static final int SETTINGS_FRAME = 4;
  private static final short API_VERSIONS = 18;
  private static final int CORRELATION_ID = 0x0f10711a;

  /** Enough for a frame's length and type in HTTP/2, or a reply's length and id in Kafka. */
  private static final int REPLY_BYTES = 8;

  /** What was found, with the most telling first. */
  enum Finding {
    GRPC,
    KAFKA,
    STRANGER,
    UNKNOWN_HOST,
    SILENCE,
    NOTHING
  }

  private Probe() {}

  static Finding of(String address) {
    try {
      ByteBuffer reply = exchange(address, HTTP2_GREETING);
      if (reply.limit() == REPLY_BYTES && reply.get(3) == SETTINGS_FRAME) {
        return Finding.GRPC;
      }
      reply = exchange(address, kafkaGreeting());
      return reply.limit() == REPLY_BYTES && reply.getInt(4) == CORRELATION_ID
          ? Finding.KAFKA
          : Finding.STRANGER;
    } catch (UnknownHostException e) {
      return Finding.UNKNOWN_HOST;
    } catch (SocketTimeoutException e) {
      return Finding.SILENCE;
    } catch (IOException e) {
      return Finding.NOTHING;
    }
  }

  /** Version 0 of ApiVersions, with an empty client id. Every Kafka broker answers it. */
  private static byte[] kafkaGreeting() {
    ByteBuffer request = ByteBuffer.allocate(14);
    request.putInt(request.capacity() - Integer.BYTES);
    return request.putShort(API_VERSIONS).putShort((short) 0).putInt(CORRELATION_ID).array();
  }

  /** The start of the reply, which is short if the other side hangs up. */
  private static ByteBuffer exchange(String address, byte[] greeting) throws IOException {
    int colon = address.lastIndexOf(':');
    int port = Integer.parseInt(address.substring(colon + 1));
    try (Socket socket = new Socket()) {
      int millis = (int) TIMEOUT.toMillis();
      socket.connect(new InetSocketAddress(address.substring(0, colon), port), millis);
      socket.setSoTimeout(millis);
      try {
        socket.getOutputStream().write(greeting);
        return ByteBuffer.wrap(socket.getInputStream().readNBytes(REPLY_BYTES));
      } catch (SocketException reset) {
        return ByteBuffer.allocate(0);
      }
    }
  }
}
