package io.flotilla.node.kafka;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.flotilla.log.StartException;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.kafka.api.KafkaApis;
import io.flotilla.node.kafka.wire.Connection;
import io.flotilla.node.kafka.wire.RequestMemory;
import io.flotilla.node.settings.Listener;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.traffic.Protocol;
import io.flotilla.node.traffic.Traffic;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves Kafka clients on a node's listeners. Its methods block, and are for the node's owner. */
public final class KafkaServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaServer.class);
  private static final int CLOSE_TIMEOUT_SECONDS = 5;

  /** A worker may hold one decompressed batch of the largest size, so there are few. */
  private static final int WORKERS = Runtime.getRuntime().availableProcessors() <= 4 ? 1 : 2;

  private final Settings settings;
  private final boolean ownsLoops;
  private final EventLoopGroup loops;
  private final ExecutorService workers;
  private final RequestMemory memory;
  private final KafkaApis apis;
  private final Traffic traffic;
  private final List<Channel> listening = new ArrayList<>();
  private final Set<Channel> connections = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  private KafkaServer(
      Settings settings,
      Cluster cluster,
      Groups groups,
      LogHost host,
      InstantSource clock,
      Traffic traffic) {
    this.settings = settings;
    this.traffic = traffic;
    int threads = settings.get(NodeSettings.NUM_NETWORK_THREADS);
    ownsLoops = threads > 0;
    loops =
        ownsLoops
            ? new MultiThreadIoEventLoopGroup(
                threads, new DefaultThreadFactory("kafka-network"), NioIoHandler.newFactory())
            : host.eventLoop();
    // Its queue is bounded by the memory for requests.
    workers = Executors.newFixedThreadPool(WORKERS, new DefaultThreadFactory("kafka-worker", true));
    memory =
        new RequestMemory(
            settings.get(NodeSettings.SOCKET_REQUEST_MAX_BYTES),
            settings.get(NodeSettings.QUEUED_MAX_REQUEST_BYTES));
    apis = new KafkaApis(settings, cluster, groups, workers, clock, traffic);
  }

  /**
   * Takes the ports of the listeners. Clients that connect wait until {@link #startServing}.
   *
   * @throws StartException if a port cannot be used
   */
  public static KafkaServer bind(
      Settings settings,
      Cluster cluster,
      Groups groups,
      LogHost host,
      InstantSource clock,
      Traffic traffic) {
    KafkaServer server = new KafkaServer(settings, cluster, groups, host, clock, traffic);
    try {
      settings.listeners().forEach(server::listen);
    } catch (StartException e) {
      server.close();
      throw e;
    }
    return server;
  }

  /** Starts to accept clients. Does not block. */
  public void startServing() {
    listening.forEach(channel -> channel.config().setAutoRead(true));
  }

  /** Closes the listeners and every connection. Call it before the log host is closed. */
  @Override
  public void close() {
    closed = true;
    closeAll(listening);
    closeAll(List.copyOf(connections));
    workers.shutdown();
    if (ownsLoops) {
      loops
          .shutdownGracefully(0, CLOSE_TIMEOUT_SECONDS, SECONDS)
          .awaitUninterruptibly(CLOSE_TIMEOUT_SECONDS, SECONDS);
    }
  }

  private static void closeAll(List<Channel> channels) {
    channels.stream()
        .filter(Channel::isOpen)
        .map(Channel::close)
        .toList()
        .forEach(closing -> closing.awaitUninterruptibly(CLOSE_TIMEOUT_SECONDS, SECONDS));
  }

  private void listen(Listener listener) {
    InetSocketAddress address = listener.bindAddress();
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .option(ChannelOption.AUTO_READ, false)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    accept(channel, listener);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new StartException(
          "Cannot listen for Kafka clients on %s:%d (%s): free that port, or set another in port or listeners."
              .formatted(address.getHostString(), address.getPort(), bound.cause().getMessage()),
          bound.cause());
    }
    listening.add(bound.channel());
  }

  private void accept(SocketChannel channel, Listener listener) {
    connections.add(channel);
    traffic.connected(Protocol.KAFKA);
    channel
        .closeFuture()
        .addListener(
            gone -> {
              connections.remove(channel);
              traffic.disconnected(Protocol.KAFKA);
            });
    int maxConnections = settings.get(NodeSettings.MAX_CONNECTIONS);
    if (closed) {
      channel.close();
    } else if (connections.size() > maxConnections) {
      LOG.warn("Refusing {}: max.connections is {}", channel.remoteAddress(), maxConnections);
      channel.close();
    } else {
      Connection.serve(
          channel,
          memory,
          settings.get(NodeSettings.CONNECTIONS_MAX_IDLE),
          client -> apis.serviceFor(client, listener.name()));
    }
  }
}
