package io.flotilla.testkit.kafka;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Forwards a loopback port to another, until it is closed. */
final class Relay implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

  private interface Job {
    void run() throws IOException;
  }

  Relay(int targetPort) throws IOException {
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket near = listener.accept();
            sockets.add(near);
            inBackground(() -> join(near, targetPort));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void join(Socket near, int targetPort) throws IOException {
    try (near;
        Socket far = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
      if (!listener.isClosed()) {
        inBackground(() -> pump(far, near));
        pump(near, far);
      }
    }
  }

  private static void pump(Socket from, Socket to) throws IOException {
    try (to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  private static void inBackground(Job job) {
    Thread thread =
        new Thread(
            () -> {
              try {
                job.run();
              } catch (IOException e) {
                LOG.debug("A relayed connection ended", e);
              }
            },
            "relay");
    thread.setDaemon(true);
    thread.start();
  }
}
