package io.flotilla.log.peer;

import io.flotilla.log.StartException;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.message.Message;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The sockets and threads under the sessions. Data lanes run on the host's event loop. Control
 * lanes run on a loop that does nothing else, so that no load delays a heartbeat.
 */
final class Lanes {
  private final HostLoop loop;
  private final Duration handshakeTimeout;
  private final EventLoopGroup control =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("flotilla-heartbeat"), NioIoHandler.newFactory());
  private final ExecutorService resolver =
      Executors.newCachedThreadPool(new DefaultThreadFactory("flotilla-resolver", true));
  private @Nullable Channel listener;

  Lanes(HostLoop loop, Duration handshakeTimeout) {
    this.loop = loop;
    this.handshakeTimeout = handshakeTimeout;
  }

  /** Binds the port, and accepts nothing until {@link #startAccepting}. */
  void bind(InetSocketAddress address, Connection.Receiver receiver) {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop.netty())
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .option(ChannelOption.AUTO_READ, false)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    new Connection(channel, loop, handshakeTimeout, receiver);
                  }
                })
            .bind(resolved(address))
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      String reason =
          bound.cause() instanceof IOException e ? e.getMessage() : "the host is unknown";
      throw new StartException(
          "The peer port %s:%d cannot be opened (%s); free it, or choose another."
              .formatted(address.getHostString(), address.getPort(), reason),
          bound.cause());
    }
    listener = bound.channel();
  }

  void startAccepting() {
    if (listener != null) {
      listener.config().setAutoRead(true);
    }
  }

  /** Looks a name up afresh on another thread, and continues on the host's loop. */
  void resolve(InetSocketAddress address, Consumer<InetSocketAddress> then) {
    resolver.execute(
        () -> {
          InetSocketAddress found = resolved(address);
          loop.execute(() -> then.accept(found));
        });
  }

  /** Connects and greets. If that fails, the receiver hears that the connection closed. */
  Connection connect(
      InetSocketAddress address,
      Message.Lane lane,
      Message.Hello hello,
      Connection.Receiver receiver) {
    Channel channel = new NioSocketChannel();
    Connection connection = new Connection(channel, loop, handshakeTimeout, receiver);
    (lane == Message.Lane.DATA ? loop.netty() : control.next()).register(channel);
    channel
        .connect(address)
        .addListener(
            connected -> {
              if (connected.isSuccess()) {
                connection.send(hello);
              } else {
                connection.close();
              }
            });
    return connection;
  }

  void moveToControlLoop(Connection connection, Runnable then) {
    connection.moveTo(control.next(), then);
  }

  void stopListening() {
    if (listener != null) {
      listener.close();
    }
  }

  void shutDown() {
    resolver.shutdown();
    control.shutdownGracefully(0, 10, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private static InetSocketAddress resolved(InetSocketAddress address) {
    return new InetSocketAddress(address.getHostString(), address.getPort());
  }
}
