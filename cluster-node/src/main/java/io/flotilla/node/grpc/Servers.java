package io.flotilla.node.grpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.flotilla.node.grpc.call.Relay;
import io.flotilla.node.grpc.service.Backend;
import io.flotilla.node.grpc.service.Services;
import io.flotilla.node.settings.Listener;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.traffic.Protocol;
import io.flotilla.node.traffic.Traffic;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One gRPC server for each listener. Its methods block, and are for one thread at a time. */
final class Servers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Servers.class);
  private static final int CLOSE_TIMEOUT_SECONDS = 5;
  private static final int MAX_CALLS_PER_CONNECTION = 1_000;

  /** A fixed window: tuning it takes a ping for each round trip, which is a write for each call. */
  private static final int WINDOW_BYTES = 4 << 20;

  private static final int MAX_READ_BYTES = 1 << 20;

  /** Finds a client that has vanished, and so frees the replies that wait for it. */
  private static final int PING_SECONDS = 60;

  private static final int FASTEST_CLIENT_PING_SECONDS = 5;

  private final Settings settings;
  private final Services services;
  private final boolean ownsLoops;
  private final EventLoopGroup loops;
  private final Traffic traffic;
  private final List<Server> started = new ArrayList<>();

  Servers(Backend backend, Services services) {
    this.settings = backend.settings();
    this.services = services;
    traffic = backend.traffic();
    int threads = settings.get(NodeSettings.NUM_NETWORK_THREADS);
    ownsLoops = threads > 0;
    loops =
        ownsLoops
            ? new MultiThreadIoEventLoopGroup(
                threads, new DefaultThreadFactory("grpc-network"), NioIoHandler.newFactory())
            : backend.host().eventLoop();
  }

  @SuppressWarnings("deprecation") // Many tools know only the older version of reflection.
  void start(Map<Listener, ServerSocketChannel> sockets) throws IOException {
    for (Map.Entry<Listener, ServerSocketChannel> socket : sockets.entrySet()) {
      List<ServerServiceDefinition> own = services.forListener(socket.getKey().name(), loops);
      HealthStatusManager health = new HealthStatusManager();
      own.forEach(
          it -> health.setStatus(it.getServiceDescriptor().getName(), ServingStatus.SERVING));
      started.add(
          transport(socket.getKey(), socket.getValue())
              .addServices(own)
              .addService(health.getHealthService())
              .addService(ProtoReflectionServiceV1.newInstance())
              .addService(io.grpc.protobuf.services.ProtoReflectionService.newInstance())
              .build()
              .start());
    }
  }

  @Override
  public void close() {
    started.forEach(Server::shutdownNow);
    try {
      for (Server server : started) {
        if (!server.awaitTermination(CLOSE_TIMEOUT_SECONDS, SECONDS)) {
          LOG.warn("gRPC connections are still open after {} s.", CLOSE_TIMEOUT_SECONDS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (ownsLoops) {
      loops
          .shutdownGracefully(0, CLOSE_TIMEOUT_SECONDS, SECONDS)
          .awaitUninterruptibly(CLOSE_TIMEOUT_SECONDS, SECONDS);
    }
  }

  private NettyServerBuilder transport(Listener listener, ServerSocketChannel socket) {
    return NettyServerBuilder.forAddress(listener.bindAddress())
        .bossEventLoopGroup(loops)
        .workerEventLoopGroup(loops)
        .channelFactory(() -> new BoundChannel(socket))
        .withChildOption(ChannelOption.ALLOCATOR, ByteBufAllocator.DEFAULT)
        .withChildOption(
            ChannelOption.RECVBUF_ALLOCATOR,
            new AdaptiveRecvByteBufAllocator(64, 2 << 10, MAX_READ_BYTES))
        .directExecutor()
        .maxInboundMessageSize(Relay.MAX_MESSAGE_BYTES)
        .maxConcurrentCallsPerConnection(MAX_CALLS_PER_CONNECTION)
        .flowControlWindow(WINDOW_BYTES)
        .maxConnectionIdle(settings.get(NodeSettings.CONNECTIONS_MAX_IDLE).toMillis(), MILLISECONDS)
        .keepAliveTime(PING_SECONDS, SECONDS)
        .permitKeepAliveTime(FASTEST_CLIENT_PING_SECONDS, SECONDS)
        .permitKeepAliveWithoutCalls(true);
  }

  /** Accepts on a socket that is bound already, up to the limit on connections. */
  private final class BoundChannel extends NioServerSocketChannel {
    BoundChannel(ServerSocketChannel socket) {
      super(socket);
    }

    @Override
    protected void doBind(SocketAddress address) {}

    @Override
    protected int doReadMessages(List<Object> accepted) throws Exception {
      if (super.doReadMessages(accepted) == 0) {
        return 0;
      }
      Channel client = (Channel) accepted.get(accepted.size() - 1);
      int maxConnections = settings.get(NodeSettings.MAX_CONNECTIONS);
      if (traffic.connections(Protocol.GRPC) >= maxConnections) {
        LOG.warn("Refusing {}: max.connections is {}", client.remoteAddress(), maxConnections);
        accepted.remove(client);
        client.unsafe().closeForcibly();
        return 0;
      }
      traffic.connected(Protocol.GRPC);
      client.closeFuture().addListener(gone -> traffic.disconnected(Protocol.GRPC));
      return 1;
    }
  }
}
