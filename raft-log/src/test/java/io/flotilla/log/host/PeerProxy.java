package io.flotilla.log.host;

import io.flotilla.log.disk.DiskWork;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** Stands between two hosts, so that a test can silence their link and count its traffic. */
final class PeerProxy implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final InetSocketAddress target;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicLong bytes = new AtomicLong();
  private volatile boolean silent;

  PeerProxy(InetSocketAddress target) throws IOException {
    this.target = target;
    inBackground(
        () -> {
          while (true) {
            Socket from = server.accept();
            inBackground(() -> connect(from));
          }
        });
  }

  InetSocketAddress address() {
    return (InetSocketAddress) server.getLocalSocketAddress();
  }

  long bytes() {
    return bytes.get();
  }

  /** Swallows everything, and tells neither side. */
  void silence() {
    silent = true;
  }

  /** Streams that have lost bytes cannot go on, so they are closed. */
  void heal() throws IOException {
    if (silent) {
      closeSockets();
      silent = false;
    }
  }

  private void connect(Socket from) throws IOException {
    try (from;
        Socket to = new Socket(target.getAddress(), target.getPort())) {
      inBackground(() -> copy(to, from));
      copy(from, to);
    }
  }

  private void copy(Socket from, Socket to) throws IOException {
    sockets.add(from);
    try (to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[64 << 10];
      boolean lostBytes = false;
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        lostBytes |= silent;
        if (!lostBytes) {
          bytes.addAndGet(count);
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    } finally {
      sockets.remove(from);
    }
  }

  private static void inBackground(DiskWork work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                LoggerFactory.getLogger(PeerProxy.class).debug("A proxied link ended", e);
              }
            },
            "peer-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private void closeSockets() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    closeSockets();
  }
}
