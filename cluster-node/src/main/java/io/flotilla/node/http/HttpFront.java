package io.flotilla.node.http;

import io.flotilla.log.StartException;
import io.flotilla.node.settings.Settings;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Serves a table of routes on a node's HTTP port. It shares no thread with the logs, so it answers
 * while they are stuck. Its methods are for the node's owner.
 */
public final class HttpFront implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int CLOSE_TIMEOUT_SECONDS = 5;

  private final InetSocketAddress address;
  private final HostCheck hosts;
  private final Duration patience;
  private final EventLoopGroup network =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("flotilla-http"), NioIoHandler.newFactory());
  private final ExecutorService worker =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(8 * Connections.MAX_OPEN),
          new DefaultThreadFactory("flotilla-http-worker", true));
  private final Connections connections = new Connections();
  private volatile Router router;
  private ChannelFuture bound;

  /**
   * Tries to take the port, and serves the routes on it. {@link #requirePort} tells of a failure.
   */
  public HttpFront(Settings settings, List<Route> routes) {
    this(settings, routes, PATIENCE);
  }

  HttpFront(Settings settings, List<Route> routes, Duration patience) {
    this.patience = patience;
    address = settings.httpBindAddress();
    hosts = new HostCheck(settings.httpHostNames());
    router = new Router(hosts, routes, worker);
    bound = bind();
  }

  /**
   * Tries once more if the port was taken.
   *
   * @throws StartException if it cannot be used
   */
  public void requirePort() {
    if (!bound.awaitUninterruptibly().isSuccess()) {
      bound = bind().awaitUninterruptibly();
    }
    if (!bound.isSuccess()) {
      throw new StartException(
          "Cannot listen for HTTP on %s:%d (%s): free that port, or set another in http.port or http.listener."
              .formatted(address.getHostString(), address.getPort(), bound.cause().getMessage()),
          bound.cause());
    }
  }

  /** Replaces the routes. Does not block. */
  public void serve(List<Route> routes) {
    router = new Router(hosts, routes, worker);
  }

  /** The thread that calls the handlers, on which they can go on after a wait. */
  public Executor worker() {
    return worker;
  }

  /** Closes the port and every connection. */
  @Override
  public void close() {
    worker.shutdownNow();
    network
        .shutdownGracefully(0, CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .awaitUninterruptibly(CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS);
  }

  private ChannelFuture bind() {
    return new ServerBootstrap()
        .group(network)
        .channel(NioServerSocketChannel.class)
        .option(ChannelOption.SO_REUSEADDR, true)
        .childOption(ChannelOption.AUTO_READ, false)
        .childHandler(
            new ChannelInitializer<Channel>() {
              @Override
              protected void initChannel(Channel channel) {
                HttpConnection.serve(channel, () -> router, patience, connections);
              }
            })
        .bind(address);
  }
}
