package io.flotilla.node.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client. It answers one request at a time and reads no more meanwhile, so a client holds at
 * most one answer in memory. Owned by the network thread.
 */
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
  private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);
  private static final int MAX_LINE_BYTES = 8 << 10;
  private static final int MAX_HEADER_BYTES = 32 << 10;

  private final Supplier<Router> router;
  private final Duration patience;
  private final Connections connections;
  private final Queue<HttpRequest> unanswered = new ArrayDeque<>();
  private @Nullable Future<?> deadline;

  private HttpConnection(Supplier<Router> router, Duration patience, Connections connections) {
    this.router = router;
    this.patience = patience;
    this.connections = connections;
  }

  /**
   * Takes over a channel that does not read by itself.
   *
   * @param patience how long the client has to send a whole request, and again to take the answer
   */
  static void serve(
      Channel channel, Supplier<Router> router, Duration patience, Connections connections) {
    connections.opened(channel);
    HttpDecoderConfig bounds =
        new HttpDecoderConfig()
            .setMaxInitialLineLength(MAX_LINE_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES);
    channel
        .pipeline()
        .addLast(new HttpServerCodec(bounds), new HttpConnection(router, patience, connections));
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    takeNext(context);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    cancelDeadline();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
    if (message instanceof HttpRequest request) {
      unanswered.add(request);
      if (unanswered.size() == 1) {
        answer(context, request);
      }
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (unanswered.isEmpty()) {
      context.read();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Closing the HTTP connection of {}", context.channel().remoteAddress(), cause);
    context.close();
  }

  private void answer(ChannelHandlerContext context, HttpRequest request) {
    cancelDeadline();
    connections.asked(context.channel());
    router
        .get()
        .answer(request)
        .thenAcceptAsync(response -> send(context, request, response), context.executor());
  }

  private void send(ChannelHandlerContext context, HttpRequest request, Response response) {
    boolean keepAlive = Router.endsCleanly(request) && HttpUtil.isKeepAlive(request);
    FullHttpResponse encoded = response.encode();
    encoded
        .headers()
        .set(
            HttpHeaderNames.CONNECTION,
            keepAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE);
    restartDeadline(context);
    connections.sending(context.channel(), encoded.content().readableBytes());
    context
        .writeAndFlush(encoded)
        .addListener(
            sent -> {
              connections.sent(context.channel());
              if (sent.isSuccess() && keepAlive) {
                unanswered.remove();
                takeNext(context);
              } else {
                cancelDeadline();
                context.close();
              }
            });
  }

  private void takeNext(ChannelHandlerContext context) {
    if (unanswered.isEmpty()) {
      restartDeadline(context);
      context.read();
    } else {
      answer(context, unanswered.element());
    }
  }

  private void restartDeadline(ChannelHandlerContext context) {
    cancelDeadline();
    deadline =
        context
            .executor()
            .schedule(() -> context.close(), patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }
}
