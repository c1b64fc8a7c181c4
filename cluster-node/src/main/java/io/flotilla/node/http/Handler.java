package io.flotilla.node.http;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the requests of one {@link Route}. It may compute, but must not block. */
@FunctionalInterface
public interface Handler {
  /** To refuse a request, throw an {@link HttpRefusal} or fail the future with one. */
  CompletableFuture<Response> handle(Request request);

  /** A handler that is built at its first request, so that a node's start does not pay for it. */
  static Handler lazy(Supplier<Handler> builder) {
    return new Handler() {
      private @Nullable Handler built;

      @Override
      public CompletableFuture<Response> handle(Request request) {
        if (built == null) {
          built = builder.get();
        }
        return built.handle(request);
      }
    };
  }
}
