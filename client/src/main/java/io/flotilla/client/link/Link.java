package io.flotilla.client.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.flotilla.client.ClientOptions;
import io.flotilla.client.FlotillaException;
import io.flotilla.v1.AdminProto.GetClusterRequest;
import io.flotilla.v1.AdminProto.GetClusterResponse;
import io.flotilla.v1.AdminServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.MethodDescriptor;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes calls, and repeats them where that is safe. Safe to use from any thread. Every future
 * completes, and fails only with a {@link FlotillaException}.
 */
public final class Link implements AutoCloseable {
  /** Longer than a node waits for an election, so that only a silent node runs into it. */
  private static final Duration ATTEMPT_TIMEOUT = Duration.ofSeconds(5);

  /** For what a node answers from its memory. */
  private static final Duration GLANCE_TIMEOUT = Duration.ofSeconds(2);

  private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(10);
  private static final long LONGEST_PAUSE_NANOS = MILLISECONDS.toNanos(250);

  private final ClientOptions options;
  private final Loop loop = new Loop();
  private final Nodes nodes;
  private final Set<Runnable> unanswered = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  private Link(ClientOptions options) {
    this.options = options;
    nodes = new Nodes(loop, options.bootstrap());
  }

  /** Returns once a node has answered. */
  public static Link connect(ClientOptions options) {
    Link link = new Link(options);
    try {
      GetClusterResponse first =
          link.loop.await(
              link.glance(
                  AdminServiceGrpc.getGetClusterMethod(),
                  GetClusterRequest.getDefaultInstance(),
                  options.connectTimeout()));
      link.nodes.learn(first.getCluster());
      return link;
    } catch (FlotillaException e) {
      link.close();
      throw e.reason() == FlotillaException.Reason.CANCELLED
          ? e
          : new FlotillaException(
              FlotillaException.Reason.UNREACHABLE, e.getMessage(), true, false);
    }
  }

  public ClientOptions options() {
    return options;
  }

  public Loop loop() {
    return loop;
  }

  public Nodes nodes() {
    return nodes;
  }

  public void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The client is closed.");
    }
  }

  /** Asks any node for something that may safely happen twice. */
  public <Q, R> CompletableFuture<R> ask(MethodDescriptor<Q, R> method, Q request) {
    return new Attempts<>(method, request, options.callTimeout(), ATTEMPT_TIMEOUT, true).start();
  }

  /** Asks any node for a change, which is repeated only when it has surely not been made. */
  public <Q, R> CompletableFuture<R> change(MethodDescriptor<Q, R> method, Q request) {
    return new Attempts<>(method, request, options.callTimeout(), options.callTimeout(), false)
        .start();
  }

  /** Asks any node for something that it knows, and so gives up on a silent one early. */
  public <Q, R> CompletableFuture<R> glance(
      MethodDescriptor<Q, R> method, Q request, Duration timeout) {
    return new Attempts<>(method, request, timeout, GLANCE_TIMEOUT, true).start();
  }

  /** Asks one node, once. Cancelling the future ends the call. */
  public <Q, R> CompletableFuture<R> askAt(
      String address, MethodDescriptor<Q, R> method, Q request, long timeoutNanos) {
    CompletableFuture<R> answer = tracked();
    ClientCall<Q, R> call =
        nodes.newCall(
            address, method, CallOptions.DEFAULT.withDeadlineAfter(timeoutNanos, NANOSECONDS));
    ClientCalls.asyncUnaryCall(call, request, new Answer<>(answer, address));
    answer.whenComplete(
        (response, failure) -> {
          if (answer.isCancelled()) {
            call.cancel("The answer is no longer needed.", null);
          }
        });
    return answer;
  }

  /** A future that fails, at the latest, when the client is closed. */
  public <T> CompletableFuture<T> tracked() {
    CompletableFuture<T> future = new CompletableFuture<>();
    Runnable abandon = () -> future.completeExceptionally(Failures.closed(true));
    unanswered.add(abandon);
    future.whenComplete((result, failure) -> unanswered.remove(abandon));
    if (closed) {
      future.completeExceptionally(Failures.closed(false));
    }
    return future;
  }

  @Override
  public void close() {
    closed = true;
    unanswered.forEach(Runnable::run);
    nodes.close();
    loop.close();
  }

  private record Answer<R>(CompletableFuture<R> answer, String address)
      implements StreamObserver<R> {
    @Override
    public void onNext(R response) {
      answer.complete(response);
    }

    @Override
    public void onError(Throwable end) {
      answer.completeExceptionally(Failures.ofCall(end, address));
    }

    @Override
    public void onCompleted() {}
  }

  /** One call, which goes to the next node after each failure. Owned by the loop. */
  private final class Attempts<Q, R> {
    private final MethodDescriptor<Q, R> method;
    private final Q request;
    private final long deadlineNanos;
    private final long attemptNanos;
    private final boolean repeatable;
    private final CompletableFuture<R> result = tracked();
    private long pauseNanos = FIRST_PAUSE_NANOS;
    private boolean outcomeUnknown;

    Attempts(
        MethodDescriptor<Q, R> method,
        Q request,
        Duration timeout,
        Duration attemptTimeout,
        boolean repeatable) {
      this.method = method;
      this.request = request;
      this.deadlineNanos = System.nanoTime() + timeout.toNanos();
      this.attemptNanos = attemptTimeout.toNanos();
      this.repeatable = repeatable;
    }

    CompletableFuture<R> start() {
      loop.execute(this::attempt);
      return result;
    }

    private void attempt() {
      if (result.isDone()) {
        return;
      }
      String address = nodes.favourite();
      askAt(address, method, request, Math.min(attemptNanos, deadlineNanos - System.nanoTime()))
          .whenCompleteAsync(
              (response, failure) -> {
                if (failure == null) {
                  result.complete(response);
                } else {
                  failed(address, Failures.of(failure));
                }
              },
              loop);
    }

    private void failed(String address, FlotillaException failure) {
      outcomeUnknown |= failure.isOutcomeUnknown();
      if (failure.isRetriable()) {
        nodes.avoid(address);
      }
      // An attempt with no time to speak of would only replace this cause with a timeout.
      boolean hasTime = deadlineNanos - System.nanoTime() > 2 * pauseNanos;
      if (failure.isRetriable() && hasTime && (repeatable || !outcomeUnknown)) {
        loop.schedule(pauseNanos, this::attempt);
        pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
      } else {
        result.completeExceptionally(Failures.withOutcome(failure, outcomeUnknown));
      }
    }
  }

  /** How long a call is tried for. */
  public Duration callTimeout() {
    return options.callTimeout();
  }
}
