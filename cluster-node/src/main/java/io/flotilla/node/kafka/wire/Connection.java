package io.flotilla.node.kafka.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.apache.kafka.common.protocol.ApiKeys;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's connection: frames in, replies out, and the decision to close it. Whatever goes
 * wrong here closes this connection and no other. Owned by the channel's event loop.
 */
public final class Connection extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final SocketChannel channel;
  private final FrameReader frames;
  private final ReplyQueue replies;
  private final Service service;
  private final Future<?> checks;
  private boolean dismissalScheduled;
  private boolean dismissed;

  private Connection(
      SocketChannel channel,
      RequestMemory memory,
      Duration maxIdle,
      Function<Client, Service> services) {
    this.channel = channel;
    this.replies = new ReplyQueue(channel, this::resume, this::fail);
    this.frames =
        new FrameReader(
            channel, memory, new Dispatch(), () -> channel.eventLoop().execute(this::resume));
    this.service = services.apply(new Handle());
    Watchdog watchdog = new Watchdog(frames, replies, maxIdle);
    long period = Watchdog.PERIOD.toMillis();
    this.checks =
        channel
            .eventLoop()
            .scheduleWithFixedDelay(() -> check(watchdog), period, period, MILLISECONDS);
  }

  /** Serves a channel that has just been accepted. Call it on the channel's event loop. */
  public static void serve(
      SocketChannel channel,
      RequestMemory memory,
      Duration maxIdle,
      Function<Client, Service> services) {
    channel.pipeline().addLast(new Connection(channel, memory, maxIdle, services));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object lent) {
    frames.received((ByteBuf) lent);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    checks.cancel(false);
    frames.close();
    service.stopWaiting();
    service.close();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    fail(cause);
  }

  private void check(Watchdog watchdog) {
    watchdog.check().ifPresent(this::closeBecause);
    if (replies.worksWithContendedMemory()) {
      service.stopWaiting();
    }
  }

  private void resume() {
    if (dismissed && replies.isEmpty()) {
      channel.close();
      return;
    }
    try {
      frames.resume();
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(e);
    }
  }

  private void fail(Throwable cause) {
    if (cause instanceof BadRequestException) {
      closeBecause(String.valueOf(cause.getMessage()));
    } else if (cause instanceof IOException) {
      LOG.debug("Lost the connection from {}", channel.remoteAddress(), cause);
      channel.close();
    } else {
      LOG.error("Closing the connection from {}", channel.remoteAddress(), cause);
      channel.close();
    }
  }

  private void closeBecause(String reason) {
    if (channel.isOpen()) {
      LOG.info("Closing the connection from {}: {}", channel.remoteAddress(), reason);
      channel.close();
    }
  }

  private final class Dispatch implements FrameReader.Sink {
    @Override
    public boolean admits(ApiKeys api) {
      return !dismissed && channel.isOpen() && replies.admits(api);
    }

    @Override
    public void accept(ByteBuf frame, Budget.Claim claim) {
      try {
        Request request = Request.decode(frame, service);
        claim.grow(request.heapBytes());
        replies.add(request, claim, service.serve(request));
      } catch (RuntimeException | OutOfMemoryError e) {
        claim.release();
        throw e;
      }
    }
  }

  private final class Handle implements Client {
    private final String host = "/" + channel.remoteAddress().getAddress().getHostAddress();

    @Override
    public ScheduledExecutorService loop() {
      return channel.eventLoop();
    }

    @Override
    public String host() {
      return host;
    }

    @Override
    public void dismissAfter(Duration delay) {
      if (!dismissalScheduled) {
        dismissalScheduled = true;
        channel.eventLoop().schedule(this::dismiss, delay.toMillis(), MILLISECONDS);
      }
    }

    private void dismiss() {
      dismissed = true;
      resume();
    }
  }
}
