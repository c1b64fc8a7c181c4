package io.flotilla.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.settings.Settings;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpFrontTest {
  private static final int LARGE_BYTES = Connections.MAX_UNSENT_BYTES * 2 / 3;

  private final CompletableFuture<Response> late = new CompletableFuture<>();
  private final Settings settings =
      Settings.of(
          Map.of(
              "port",
              Integer.toString(FreePorts.row(1)),
              "advertised.listeners",
              "PLAINTEXT://Node-1:9092",
              "http.allowed.hosts",
              " Logs.Example.com, rooted.example., "));
  private final List<Route> routes =
      List.of(
          Route.probe("/probe", () -> Response.text(200, "fine")),
          Route.probe("/large", () -> Response.of(200, "text/plain", new byte[LARGE_BYTES])),
          Route.of("/late", request -> late),
          Route.of(
              "/broken",
              request -> {
                throw new IllegalStateException("a secret");
              }),
          Route.of(
              "/echo/*",
              request ->
                  completedFuture(
                      Response.text(
                          200, request.path() + "|" + request.parameter("q").orElse("")))));
  private HttpFront front = open(Duration.ofMinutes(1));

  @AfterEach
  void close() {
    front.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      localhost:1           | 200
      LOCALHOST.            | 200
      10.1.2.3:80           | 200
      [::1]:9292            | 200
      node-1:9292           | 200
      logs.example.com      | 200
      rooted.example.:80    | 200
      rooted.example        | 200
      other.example         | 403
      localhost.example     | 403
      127.0.0.1.example:80  | 403
      localhost:80@example  | 400
      """)
  void answersOnlyUnderItsOwnNames(String host, int status) throws IOException {
    String reply = exchange("GET /probe HTTP/1.0\r\nHost: " + host + "\r\n\r\n");

    assertThat(reply).startsWith("HTTP/1.1 " + status);
    assertThat(reply.contains("http.allowed.hosts")).isEqualTo(status == 403);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      GET /echo/a%20b?q=x%2Fy;z HTTP/1.0 # Accept: text/plain # 200 # /echo/a b|x/y;z
      GET /probe/more HTTP/1.0           # Accept: text/plain # 404 # nothing at this path
      GET /echo/%zz HTTP/1.0             # Accept: text/plain # 400 # two hex digits
      GET /broken HTTP/1.0               # Accept: text/plain # 500 # its log says why
      DELETE /probe HTTP/1.0             # Accept: text/plain # 405 # read-only
      GET /probe HTTP/1.1                # Content-Length: 99 # 413 # cannot have a body
      hello                              # Accept: text/plain # 400 # plain HTTP/1.1
      """)
  void everyAnswerSaysWhyAndHasTheSecurityHeaders(
      String line, String header, int status, String text) throws IOException {
    assertThat(exchange(line + "\r\n" + header + "\r\n\r\n"))
        .startsWith("HTTP/1.1 " + status)
        .contains(
            text, "default-src 'none'", "nosniff", "Cross-Origin-Resource-Policy: same-origin")
        .doesNotContain("secret", "Access-Control");
  }

  @Test
  void anOverlongUrlIsRefused() throws IOException {
    assertThat(exchange("GET /" + "x".repeat(8_300))).startsWith("HTTP/1.1 431");
  }

  @Test
  void headGetsTheLengthAndNoBody() throws IOException {
    assertThat(exchange("HEAD /probe HTTP/1.0\r\n\r\n"))
        .contains("content-length: 5")
        .endsWith("\r\n\r\n");
  }

  @Test
  void answersKeepTheOrderOfTheirRequestsAndHoldUpNoOtherClient() throws IOException {
    try (Socket socket =
        send("GET /late HTTP/1.1\r\n\r\nGET /probe HTTP/1.1\r\n\r\nGET /echo/ HTTP/1.0\r\n\r\n")) {
      await().until(() -> late.getNumberOfDependents() > 0);
      assertThat(exchange("GET /echo/other HTTP/1.0\r\n\r\n")).contains("/echo/other");
      late.complete(Response.text(200, "at last"));

      assertThat(rest(socket)).containsSubsequence("at last", "fine", "/echo/|");
    }
  }

  @Test
  void aRequestThatArrivesInPiecesIsAnswered() throws IOException {
    try (Socket socket = send("GET /probe HTTP/1.1\r\n\r\nGET /ec")) {
      assertThat(socket.getInputStream().read()).isEqualTo('H');
      socket.getOutputStream().write("ho/ HTTP/1.0\r\n".getBytes(UTF_8));
      exchange("GET /probe HTTP/1.0\r\n\r\n");
      socket.getOutputStream().write("\r\n".getBytes(UTF_8));

      assertThat(rest(socket)).containsSubsequence("fine", "/echo/|");
    }
  }

  @Test
  void aClientThatNeverFinishesItsRequestIsDropped() throws IOException {
    front.close();
    front = open(Duration.ofMillis(100));

    assertThat(exchange("GET /probe HTT")).isEmpty();
  }

  @Test
  void idleClientsMakeRoomForAProbe() throws IOException {
    List<Socket> idle = new ArrayList<>();
    try {
      while (idle.size() < Connections.MAX_OPEN) {
        idle.add(send(""));
      }

      assertThat(exchange("GET /probe HTTP/1.0\r\n\r\n")).contains("fine");
      assertThat(rest(idle.get(0))).isEmpty();
    } finally {
      for (Socket socket : idle) {
        socket.close();
      }
    }
  }

  @Test
  void aSlowReaderIsDroppedOnlyOnceItsAnswerLeavesNoRoomForAnother() throws IOException {
    try (Socket slow = send("GET /large HTTP/1.0\r\n\r\n")) {
      assertThat(slow.getInputStream().read()).isEqualTo('H');
      assertThat(exchange("GET /probe HTTP/1.0\r\n\r\n")).contains("fine");
      assertThat(rest(slow).length()).isGreaterThan(LARGE_BYTES);
    }
    try (Socket slow = send("GET /large HTTP/1.0\r\n\r\n")) {
      assertThat(slow.getInputStream().read()).isEqualTo('H');
      assertThat(exchange("GET /large HTTP/1.0\r\n\r\n").length()).isGreaterThan(LARGE_BYTES);
      assertThat(rest(slow).length()).isLessThan(LARGE_BYTES);
    }
  }

  @Test
  void aPortInUseIsNamedWithItsSetting() {
    try (HttpFront second = new HttpFront(settings, routes)) {
      assertThatThrownBy(second::requirePort)
          .hasMessageContainingAll(settings.httpAddress(), "http.port");
    }
  }

  private HttpFront open(Duration patience) {
    HttpFront opened = new HttpFront(settings, routes, patience);
    opened.requirePort();
    return opened;
  }

  private String exchange(String request) throws IOException {
    try (Socket socket = send(request)) {
      return rest(socket);
    }
  }

  private Socket send(String request) throws IOException {
    Socket socket = new Socket();
    socket.connect(settings.httpBindAddress());
    socket.setSoTimeout(20_000);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static String rest(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }
}
