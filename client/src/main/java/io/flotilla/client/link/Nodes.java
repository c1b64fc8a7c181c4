package io.flotilla.client.link;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.flotilla.v1.AdminProto;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The nodes' addresses, and a connection to each that is in use. Safe to use from any thread. */
public final class Nodes {
  /** The largest batch that a node takes, and room for what surrounds it. */
  private static final int MAX_MESSAGE_BYTES = 40 << 20;

  /** A fixed window: tuning it takes a ping for each round trip. */
  private static final int WINDOW_BYTES = 8 << 20;

  private static final int MAX_READ_BYTES = 256 << 10;

  private static final int PING_SECONDS = 10;

  /** An address that a node has left may never answer, and only a failure prompts a new lookup. */
  private static final int CONNECT_MILLIS = 5_000;

  private final Loop loop;
  private final Map<String, ManagedChannel> channels = new HashMap<>();
  private final List<String> addresses;
  private int favourite;
  private boolean closed;

  Nodes(Loop loop, List<String> bootstrap) {
    this.loop = loop;
    this.addresses = new ArrayList<>(bootstrap);
  }

  /** A call whose listener may be told on any thread. */
  public synchronized <Q, R> ClientCall<Q, R> newCall(
      String address, MethodDescriptor<Q, R> method, CallOptions options) {
    ManagedChannel channel = channels.computeIfAbsent(address, this::open);
    if (closed) {
      channel.shutdownNow();
    } else if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
      // Callers pace their retries, and gRPC by itself would come to wait for two minutes.
      channel.resetConnectBackoff();
    }
    return channel.newCall(method, options);
  }

  /** Takes the calls that any node can answer elsewhere, if they go to this one. */
  public synchronized void avoid(String address) {
    if (favourite().equals(address)) {
      favourite = (favourite + 1) % addresses.size();
    }
  }

  /** Where the calls go that any node can answer. */
  synchronized String favourite() {
    return addresses.get(favourite);
  }

  synchronized void learn(AdminProto.Cluster cluster) {
    for (AdminProto.Node node : cluster.getNodesList()) {
      if (!node.getAddress().isEmpty() && !addresses.contains(node.getAddress())) {
        addresses.add(node.getAddress());
      }
    }
  }

  /** Waits a moment, since a connection that is just being opened still needs the loop. */
  void close() {
    List<ManagedChannel> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(channels.values());
    }
    open.forEach(ManagedChannel::shutdownNow);
    try {
      for (ManagedChannel channel : open) {
        channel.awaitTermination(1, SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private ManagedChannel open(String address) {
    return NettyChannelBuilder.forTarget(
            "dns:///" + address.replace("[", "%5B").replace("]", "%5D"),
            InsecureChannelCredentials.create())
        .eventLoopGroup(loop.eventLoop())
        .channelType(NioSocketChannel.class)
        .withOption(
            ChannelOption.RECVBUF_ALLOCATOR,
            new AdaptiveRecvByteBufAllocator(64, 2 << 10, MAX_READ_BYTES))
        .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
        .directExecutor()
        .disableRetry()
        .disableServiceConfigLookUp()
        .maxInboundMessageSize(MAX_MESSAGE_BYTES)
        .flowControlWindow(WINDOW_BYTES)
        .keepAliveTime(PING_SECONDS, SECONDS)
        .keepAliveTimeout(PING_SECONDS, SECONDS)
        .build();
  }
}
