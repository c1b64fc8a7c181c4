package io.flotilla.chaos.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.node.launch.NodeProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Both ends of the loopback port on which a node takes orders, one for each connection. The node
 * names the port in a file of its folder.
 */
public final class OrderDesk {
  private static final Logger LOG = LoggerFactory.getLogger(OrderDesk.class);
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final String DONE = "done ";

  private OrderDesk() {}

  /** Exists once the node takes orders. Whoever starts the node deletes it first. */
  public static Path portFile(NodeProcess node) {
    return node.folder().resolve("order.port");
  }

  /** Gives a node an order, and returns its answer. */
  public static String ask(NodeProcess node, String order) throws IOException {
    int port = Integer.parseInt(Files.readString(portFile(node)));
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      writer(socket).println(order);
      String answer = readLine(socket);
      if (!answer.startsWith(DONE)) {
        throw new IOException(answer);
      }
      return answer.substring(DONE.length());
    }
  }

  static void open(NodeProcess self, Saboteur saboteur) throws IOException {
    ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    Path draft = self.folder().resolve("order.port.new");
    Files.writeString(draft, Integer.toString(server.getLocalPort()));
    Files.move(draft, portFile(self), StandardCopyOption.ATOMIC_MOVE);
    Thread thread = new Thread(() -> serve(server, saboteur), "chaos-orders");
    thread.setDaemon(true);
    thread.start();
  }

  private static void serve(ServerSocket server, Saboteur saboteur) {
    while (!server.isClosed()) {
      try (Socket socket = server.accept()) {
        String order = readLine(socket);
        PrintWriter answers = writer(socket);
        try {
          saboteur.obey(order, answer -> answers.println(DONE.concat(answer)));
        } catch (IOException | RuntimeException e) {
          answers.println(e.getMessage());
        }
      } catch (IOException e) {
        LOG.warn("An order was cut short", e);
      }
    }
  }

  private static PrintWriter writer(Socket socket) throws IOException {
    return new PrintWriter(socket.getOutputStream(), true, UTF_8);
  }

  private static String readLine(Socket socket) throws IOException {
    socket.setSoTimeout(TIMEOUT_MILLIS);
    String line =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    if (line == null) {
      throw new IOException("the other side hung up");
    }
    return line;
  }
}
