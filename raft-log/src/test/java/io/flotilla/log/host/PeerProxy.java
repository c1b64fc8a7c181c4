package io.flotilla.log.host;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/**
 * Stands between two hosts, so that a test can silence or slow their link and count its traffic.
 * Safe to use from any thread.
 */
public final class PeerProxy implements Closeable {
  /** The way that bytes travel: to the proxy's target, or back to whoever dialled. */
  public enum Direction {
    THERE,
    BACK
  }

  private interface Job {
    void run() throws IOException, InterruptedException;
  }

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final InetSocketAddress target;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Set<Direction> silent = ConcurrentHashMap.newKeySet();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong hinderedBytes = new AtomicLong();
  private volatile Duration delay = Duration.ZERO;

  public PeerProxy(InetSocketAddress target) throws IOException {
    this.target = target;
    inBackground(
        () -> {
          while (true) {
            Socket from = server.accept();
            inBackground(() -> connect(from));
          }
        });
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) server.getLocalSocketAddress();
  }

  /** The bytes that have been passed on. */
  public long bytes() {
    return bytes.get();
  }

  /** The bytes that have been swallowed or delayed. */
  public long hinderedBytes() {
    return hinderedBytes.get();
  }

  /** Swallows everything, and tells neither side. */
  public void silence() {
    silence(Direction.THERE);
    silence(Direction.BACK);
  }

  /** Swallows what goes one way, even the news that the sender has closed. */
  public void silence(Direction direction) {
    silent.add(direction);
  }

  /** Holds whatever arrives for this long before it is passed on. */
  public void delay(Duration newDelay) {
    delay = newDelay;
  }

  /** Streams that have lost bytes cannot go on, so they are closed. */
  public void heal() throws IOException {
    delay = Duration.ZERO;
    if (!silent.isEmpty()) {
      silent.clear();
      closeSockets();
    }
  }

  private void connect(Socket near) throws IOException {
    Socket far = new Socket();
    sockets.add(near);
    sockets.add(far);
    try {
      far.connect(target);
      if (server.isClosed()) {
        throw new IOException("the proxy is closed");
      }
    } catch (IOException e) {
      closeBoth(near, far);
      throw e;
    }
    inBackground(() -> relay(far, near, Direction.BACK));
    inBackground(() -> relay(near, far, Direction.THERE));
  }

  private void relay(Socket from, Socket to, Direction direction)
      throws IOException, InterruptedException {
    try {
      copy(from, to, direction);
    } finally {
      if (!silent.contains(direction)) {
        closeBoth(from, to);
      }
    }
  }

  private void copy(Socket from, Socket to, Direction direction)
      throws IOException, InterruptedException {
    to.setTcpNoDelay(true);
    byte[] buffer = new byte[64 << 10];
    boolean lostBytes = false;
    for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
      lostBytes |= silent.contains(direction);
      long delayMillis = delay.toMillis();
      if (lostBytes || delayMillis > 0) {
        hinderedBytes.addAndGet(count);
        Thread.sleep(delayMillis);
      }
      if (!lostBytes) {
        bytes.addAndGet(count);
        to.getOutputStream().write(buffer, 0, count);
      }
    }
  }

  private static void inBackground(Job job) {
    Thread thread =
        new Thread(
            () -> {
              try {
                job.run();
              } catch (IOException | InterruptedException e) {
                LoggerFactory.getLogger(PeerProxy.class).debug("A proxied link ended", e);
              }
            },
            "peer-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private void closeBoth(Socket one, Socket other) throws IOException {
    try (one;
        other) {
      sockets.remove(one);
      sockets.remove(other);
    }
  }

  private void closeSockets() throws IOException {
    for (Socket socket : sockets) {
      sockets.remove(socket);
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    closeSockets();
  }
}
