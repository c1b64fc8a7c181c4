package io.flotilla.log.peer;

import io.flotilla.log.entry.ByteChain;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.message.Message;
import io.flotilla.log.message.MessageReader;
import io.flotilla.log.message.MessageWriter;
import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One lane to one node. It answers and sends heartbeats on its channel's loop, and closes when they
 * go unanswered. All other messages go to its receiver, on the host's event loop.
 */
final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final int PINGS_PER_TIMEOUT = 8;

  /** Gets a connection's messages, in order, and then its end. */
  interface Receiver {
    void received(Connection connection, Message message);

    void closed(Connection connection);
  }

  private final Channel channel;
  private final HostLoop hostLoop;
  private final Future<?> handshakeTimer;
  private Receiver receiver;
  private long lastPongNanos;
  private volatile long confirmedNanos = System.nanoTime();

  /** Takes over a new channel, and closes it unless it joins a session in time. */
  Connection(Channel channel, HostLoop hostLoop, Duration handshakeTimeout, Receiver receiver) {
    this.channel = channel;
    this.hostLoop = hostLoop;
    this.receiver = receiver;
    this.handshakeTimer = hostLoop.schedule(handshakeTimeout, this::close);
    channel
        .config()
        .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(1 << 10, 16 << 10, 2 << 20));
    channel
        .pipeline()
        .addLast(
            new LengthFieldBasedFrameDecoder(
                MessageReader.MAX_FRAME_BYTES, 0, Integer.BYTES, 0, Integer.BYTES),
            this);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    channel.closeFuture().addListener(closed -> hostLoop.execute(() -> receiver.closed(this)));
  }

  void setReading(boolean reading) {
    channel.config().setAutoRead(reading);
  }

  void handOverTo(Receiver next) {
    handshakeTimer.cancel(false);
    receiver = next;
  }

  /** When this node sent the latest heartbeat that the other has answered. */
  long confirmedNanos() {
    return confirmedNanos;
  }

  /** Starts the heartbeats. */
  void keepAlive(Duration timeout) {
    channel
        .eventLoop()
        .execute(
            () -> {
              lastPongNanos = System.nanoTime();
              var pings =
                  channel
                      .eventLoop()
                      .scheduleWithFixedDelay(
                          () -> ping(timeout),
                          0,
                          timeout.toNanos() / PINGS_PER_TIMEOUT,
                          TimeUnit.NANOSECONDS);
              channel.closeFuture().addListener(closed -> pings.cancel(false));
            });
  }

  private void ping(Duration timeout) {
    long now = System.nanoTime();
    if (now - lastPongNanos > timeout.toNanos()) {
      LOG.warn("{} has been silent for {} ms", channel.remoteAddress(), timeout.toMillis());
      close();
    } else {
      send(new Message.Ping(now));
    }
  }

  void send(Message message) {
    ByteChain frame = new ByteChain();
    MessageWriter.write(message, frame);
    send(frame);
  }

  /** Sends whole frames. Frames of several parts must be sent from the channel's own loop. */
  void send(ByteChain frames) {
    frames.drain().forEach(part -> channel.write(part, channel.voidPromise()));
    channel.flush();
  }

  /** Moves the connection to another loop, and then runs an action on the host's. */
  void moveTo(EventLoop loop, Runnable then) {
    channel
        .deregister()
        .addListener(
            off ->
                loop.register(channel)
                    .addListener(on -> hostLoop.execute(on.isSuccess() ? then : this::close)));
  }

  boolean isOpen() {
    return channel.isOpen();
  }

  void close() {
    channel.close();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
    Message message = MessageReader.read(frame);
    if (message instanceof Message.Ping ping) {
      send(new Message.Pong(ping.sentNanos()));
    } else if (message instanceof Message.Pong pong) {
      lastPongNanos = System.nanoTime();
      confirmedNanos = pong.sentNanos();
    } else {
      hostLoop.run(() -> deliver(message), () -> release(message));
    }
  }

  private void deliver(Message message) {
    try {
      receiver.received(this, message);
    } finally {
      release(message);
    }
  }

  private static void release(Message message) {
    if (message instanceof Message.Append append) {
      append.entries().forEach(Entry::release);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      LOG.debug("The connection with {} broke", channel.remoteAddress(), cause);
    } else {
      LOG.warn(
          "Closing the peer connection with {}: {}", channel.remoteAddress(), cause.toString());
    }
    close();
  }
}
