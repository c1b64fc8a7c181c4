package io.flotilla.node.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.outcome.Causes;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one way from a request to a handler: it checks the request, and takes the first route that
 * fits.
 */
final class Router {
  private static final Logger LOG = LoggerFactory.getLogger(Router.class);
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(15);

  private final HostCheck hosts;
  private final List<Route> routes;
  private final Executor worker;

  Router(HostCheck hosts, List<Route> routes, Executor worker) {
    this.hosts = hosts;
    this.routes = routes;
    this.worker = worker;
  }

  /** Never fails, and never takes longer than the timeout. */
  CompletableFuture<Response> answer(HttpRequest message) {
    return completedFuture(message)
        .thenApply(this::admit)
        .thenCompose(this::dispatch)
        .orTimeout(ANSWER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(Router::explain);
  }

  /** Whether the connection can take another request. A body is never read. */
  static boolean endsCleanly(HttpRequest message) {
    return message.decoderResult().isSuccess()
        && !message.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)
        && HttpUtil.getContentLength(message, 0L) == 0;
  }

  private Request admit(HttpRequest message) {
    Throwable garbled = message.decoderResult().cause();
    if (garbled != null) {
      throw garbled instanceof TooLongFrameException
          ? new HttpRefusal(431, "The request's URL or headers are too long.")
          : new HttpRefusal(
              400, "This port speaks plain HTTP/1.1, and that request is something else.");
    }
    // A browser always sends a Host, so a request without one is no page's.
    message.headers().getAll(HttpHeaderNames.HOST).forEach(hosts::check);
    if (!message.method().equals(HttpMethod.GET) && !message.method().equals(HttpMethod.HEAD)) {
      throw new HttpRefusal(405, "This port is read-only: it takes GET and HEAD.");
    }
    if (!endsCleanly(message)) {
      throw new HttpRefusal(413, "A request to this port cannot have a body.");
    }
    try {
      QueryStringDecoder target =
          QueryStringDecoder.builder().semicolonIsNormalChar(true).build(message.uri());
      return new Request(target.path(), target.parameters());
    } catch (IllegalArgumentException e) {
      throw new HttpRefusal(400, "The URL has a % that is not followed by two hex digits.");
    }
  }

  private CompletableFuture<Response> dispatch(Request request) {
    Route route =
        routes.stream()
            .filter(it -> it.matches(request.path()))
            .findFirst()
            .orElseThrow(() -> new HttpRefusal(404, "There is nothing at this path."));
    return route.isProbe()
        ? route.handler().handle(request)
        : completedFuture(request).thenComposeAsync(route.handler()::handle, worker);
  }

  private static Response explain(Throwable failure) {
    Throwable cause = Causes.unwrap(failure);
    if (cause instanceof HttpRefusal refusal) {
      return refusal.toResponse().with("Allow", "GET, HEAD");
    }
    if (cause instanceof TimeoutException || cause instanceof RejectedExecutionException) {
      return Response.text(503, "The node had no answer in time: try again.");
    }
    LOG.warn("An HTTP request failed.", cause);
    return Response.text(500, "The node failed to answer, and its log says why.");
  }
}
