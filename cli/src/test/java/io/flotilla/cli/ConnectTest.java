package io.flotilla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.launch.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command says when its address is not that of a node's gRPC port. */
@ExtendWith(Nodes.Shared.class)
class ConnectTest {
  private final Nodes nodes;

  ConnectTest(Nodes nodes) {
    this.nodes = nodes;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "topic list",
        "produce t",
        "consume t",
        "group describe g",
        "cluster status",
        "perf produce"
      })
  void withNoClusterACommandSaysHowToStartOne(String arguments) {
    String nowhere = "127.0.0.1:" + FreePorts.row(1);

    new InProcess(nowhere)
        .start(arguments)
        .failsSaying(nowhere, "flotilla local up", "FLOTILLA_BOOTSTRAP");
  }

  @Test
  void aKafkaPortIsRecognizedAndTheRightOneSuggested() {
    nodes
        .start("topic list -b", nodes.layout().address(2))
        .failsSaying("is a Kafka port", "--bootstrap " + nodes.layout().grpcAddress(2));
  }

  @Test
  void aSilentPortFailsWithinFiveSecondsAndDoesNotHoldUpAGoodOne() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + silent.getLocalPort();
      long start = System.nanoTime();
      InProcess alone = nodes.start("topic list -b", address);

      nodes.run("topic list -b", address + ", " + nodes.layout().grpcAddress(1));
      alone.failsSaying(address, "did not answer");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(5));
    }
  }

  @Test
  void anotherKindOfServerIsNotTakenForANode() throws IOException {
    try (ServerSocket web = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      InProcess list = nodes.start("topic list -b", "127.0.0.1:" + web.getLocalPort());
      for (int probe = 0; probe < 2; probe++) {
        try (Socket socket = web.accept()) {
          socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
        }
      }

      list.failsSaying("does not speak gRPC");
    }
  }
}
