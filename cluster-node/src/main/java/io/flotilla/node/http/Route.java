package io.flotilla.node.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.function.Supplier;

/**
 * One thing that the port serves.
 *
 * @param path a whole path or, with a star at its end, every path that starts so
 * @param isProbe whether it is answered on the network thread, and so never waits behind other work
 */
public record Route(String path, boolean isProbe, Handler handler) {
  /** A route whose handler is called on the port's one worker thread. */
  public static Route of(String path, Handler handler) {
    return new Route(path, false, handler);
  }

  /** A route that has its answer at once, and shows no user's data. */
  public static Route probe(String path, Supplier<Response> answer) {
    return new Route(path, true, request -> completedFuture(answer.get()));
  }

  boolean matches(String requested) {
    return path.endsWith("*")
        ? requested.startsWith(path.substring(0, path.length() - 1))
        : requested.equals(path);
  }
}
