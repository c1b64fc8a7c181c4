package io.flotilla.node.grpc;

import io.flotilla.log.StartException;
import io.flotilla.node.grpc.call.Relay;
import io.flotilla.node.grpc.service.Backend;
import io.flotilla.node.grpc.service.Services;
import io.flotilla.node.settings.Listener;
import io.netty.util.NetUtil;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Serves gRPC clients on a node's listeners. Its methods are for the node's owner.
 *
 * <p>It binds plain sockets, and starts gRPC on them only when a client connects. A node that has
 * only Kafka clients thus never spends the time or the memory for gRPC's classes.
 */
public final class GrpcFront implements AutoCloseable {
  private final Backend backend;
  private final Map<Listener, ServerSocketChannel> sockets;
  private final Consumer<Throwable> onFault;
  private final CompletableFuture<Void> serving = new CompletableFuture<>();
  private final Selector selector;
  private final Thread starter;
  private volatile boolean closed;
  private @Nullable Services services;
  private @Nullable Servers servers;

  private GrpcFront(
      Backend backend, Map<Listener, ServerSocketChannel> sockets, Consumer<Throwable> onFault)
      throws IOException {
    this.backend = backend;
    this.sockets = sockets;
    this.onFault = onFault;
    selector = Selector.open();
    for (ServerSocketChannel socket : sockets.values()) {
      socket.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }
    starter =
        new Thread(this::startAtFirstClient, "flotilla-grpc-start-" + backend.cluster().nodeId());
  }

  /**
   * Takes the ports of the listeners. Clients that connect wait until {@link #startServing}.
   *
   * @throws StartException if a port cannot be used
   */
  public static GrpcFront bind(Backend backend, Consumer<Throwable> onFault) {
    Map<Listener, ServerSocketChannel> sockets = new LinkedHashMap<>();
    String address = "";
    try {
      for (Listener listener : backend.settings().grpcListeners()) {
        InetSocketAddress wanted = listener.bindAddress();
        address = wanted.getHostString() + ":" + wanted.getPort();
        ServerSocketChannel socket = ServerSocketChannel.open();
        sockets.put(listener, socket);
        socket.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(wanted, NetUtil.SOMAXCONN);
      }
      return new GrpcFront(backend, sockets, onFault);
    } catch (IOException e) {
      sockets.values().forEach(GrpcFront::release);
      throw new StartException(
          "Cannot listen for gRPC clients on %s (%s): free that port, or set another in grpc.port or grpc.listeners."
              .formatted(address, e.getMessage()),
          e);
    }
  }

  /** Whether a call from a node is for {@link #answer}. */
  public static boolean takes(byte[] request) {
    return request.length > 0 && request[0] == Relay.FORMAT_VERSION;
  }

  /** Starts to accept clients. Does not block. */
  public void startServing() {
    serving.complete(null);
    starter.start();
  }

  /** Answers a call that another node's front passes on. For any thread, and does not block. */
  public CompletableFuture<byte[]> answer(byte[] request) {
    return serving.thenComposeAsync(
        ready -> services().answer(request), backend.threads().worker());
  }

  /** Closes the listeners and every connection. Call it before the log host is closed. */
  @Override
  public void close() {
    closed = true;
    release(selector);
    synchronized (this) {
      if (servers != null) {
        servers.close();
      }
    }
    sockets.values().forEach(GrpcFront::release);
    backend.threads().close();
  }

  private void startAtFirstClient() {
    try {
      try (selector) {
        while (selector.selectedKeys().isEmpty()) {
          selector.select();
        }
      }
      synchronized (this) {
        if (!closed) {
          servers = new Servers(backend, services());
          servers.start(sockets);
        }
      }
    } catch (IOException | RuntimeException | Error fault) {
      // Closing the selector is how the wait is ended.
      if (!closed) {
        onFault.accept(fault);
      }
    }
  }

  private synchronized Services services() {
    if (services == null) {
      services = new Services(backend);
    }
    return services;
  }

  private static void release(Closeable resource) {
    try {
      resource.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
