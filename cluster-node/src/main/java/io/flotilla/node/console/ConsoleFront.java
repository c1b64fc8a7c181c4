package io.flotilla.node.console;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.flotilla.node.console.call.Calls;
import io.flotilla.node.console.report.Sources;
import io.flotilla.node.http.Handler;
import io.flotilla.node.http.Route;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The console's two ways in: requests from browsers, and questions from the other nodes. Nothing is
 * built, and no thread starts, until the first of either. Safe to use from any thread.
 */
public final class ConsoleFront implements AutoCloseable {
  private final Sources sources;
  private volatile boolean serving;

  /** Owned by the worker. */
  private @Nullable Endpoints endpoints;

  public ConsoleFront(Sources sources) {
    this.sources = sources;
  }

  /** Whether a call from a node is for {@link #answer}. */
  public static boolean takes(byte[] request) {
    return request.length > 0 && request[0] == Calls.FORMAT_VERSION;
  }

  /** Starts to answer the other nodes, and gives the routes for browsers. */
  public List<Route> startServing() {
    serving = true;
    Handler assets = Handler.lazy(Assets::new);
    return List.of(
        Route.of("/", assets),
        Route.of("/assets/*", assets),
        Route.of("/api/*", request -> onWorker(it -> it.serve(request))));
  }

  public CompletableFuture<byte[]> answer(byte[] request) {
    return serving
        ? onWorker(it -> it.answer(request))
        : failedFuture(new IllegalStateException("it is still starting."));
  }

  @Override
  public void close() {
    sources.worker().close();
    sources.reader().close();
    sources.disks().close();
  }

  private <T> CompletableFuture<T> onWorker(Function<Endpoints, CompletableFuture<T>> task) {
    return completedFuture(task).thenComposeAsync(it -> it.apply(endpoints()), sources.worker());
  }

  private Endpoints endpoints() {
    if (endpoints == null) {
      endpoints = new Endpoints(sources);
    }
    return endpoints;
  }
}
