package io.flotilla.client.produce;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.flotilla.client.Acks;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.FlotillaException.Reason;
import io.flotilla.client.ProducerOptions;
import io.flotilla.client.link.Failures;
import io.flotilla.client.link.Link;
import io.flotilla.client.link.Routes;
import io.flotilla.client.link.TopicView;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Takes batches from the lanes to their leaders. Owned by the network thread, but where noted. */
final class Sender implements Pipe.Listener {
  private static final long TICK_NANOS = MILLISECONDS.toNanos(25);

  /** How soon a producer that meets no failure notices new partitions. */
  private static final long MAX_VIEW_AGE_NANOS = SECONDS.toNanos(30);

  private final Link link;
  private final Routes routes;
  private final ProducerOptions options;
  private final ProducerId producerId;
  private final Queue<Lane> arrivals = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean pumpQueued = new AtomicBoolean();
  private final AtomicInteger flushes = new AtomicInteger();
  private final Set<Lane> active = new LinkedHashSet<>();
  private final Map<String, Pipe> pipes = new HashMap<>();
  private final Map<String, Long> brokenAtNanos = new HashMap<>();
  private final Set<String> refreshing = new HashSet<>();
  private boolean ticking;
  private boolean stopped;

  Sender(Link link, Routes routes, ProducerOptions options) {
    this.link = link;
    this.routes = routes;
    this.options = options;
    producerId = new ProducerId(link, this::changed);
  }

  /** A lane has a new batch. For any thread. */
  void started(Lane lane) {
    arrivals.add(lane);
    changed();
    if (!options.linger().isZero()) {
      link.loop().schedule(options.linger().toNanos(), this::changed);
    }
  }

  /** Lets no batch linger until the future completes. For any thread. */
  void hurry(CompletableFuture<?> flushed) {
    flushes.incrementAndGet();
    flushed.whenComplete((done, never) -> flushes.decrementAndGet());
    changed();
  }

  /** Ends the streams, once their nodes have read them to the end. For any thread. */
  CompletableFuture<?> stop(Duration patience) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    link.loop()
        .execute(
            () -> {
              stopped = true;
              CompletableFuture.allOf(
                      pipes.values().stream()
                          .map(Pipe::finish)
                          .toArray(CompletableFuture<?>[]::new))
                  .thenRun(() -> over.complete(null));
            });
    return over.completeOnTimeout(null, patience.toMillis(), MILLISECONDS)
        .thenRun(
            () ->
                link.loop()
                    .execute(
                        () -> pipes.values().forEach(pipe -> pipe.abort(Failures.closed(true)))));
  }

  /** For any thread. */
  @Override
  public void changed() {
    if (pumpQueued.compareAndSet(false, true)) {
      link.loop().execute(this::pump);
    }
  }

  @Override
  public void written(PendingBatch batch, long baseOffset) {
    if (batch.lane.written(batch)) {
      batch.succeed(baseOffset);
    }
  }

  @Override
  public void failed(PendingBatch batch, FlotillaException failure) {
    batch.lane.failed(batch, failure, System.nanoTime()).forEach(lost -> lost.fail(failure));
    if (failure.isRetriable() || failure.reason() == Reason.UNKNOWN_TOPIC) {
      refresh(batch.lane.partition().topic());
    }
  }

  @Override
  public void ended(String address) {
    brokenAtNanos.put(address, System.nanoTime());
    changed();
  }

  private void pump() {
    pumpQueued.set(false);
    for (Lane lane = arrivals.poll(); lane != null; lane = arrivals.poll()) {
      active.add(lane);
    }
    active.removeIf(Lane::isEmpty);
    if (stopped || active.isEmpty()) {
      return;
    }
    if (!ticking) {
      ticking = true;
      link.loop().schedule(TICK_NANOS, this::tick);
    }
    if (options.acks() != Acks.NONE && !producerId.ensure()) {
      return;
    }
    long nowNanos = System.nanoTime();
    List<Lane> served = active.stream().filter(lane -> serve(lane, nowNanos)).toList();
    pipes.values().forEach(Pipe::send);
    // Those that found no room come first next time.
    served.forEach(active::remove);
    active.addAll(served);
    if (!served.isEmpty()) {
      changed();
    }
  }

  private boolean serve(Lane lane, long nowNanos) {
    TopicView view = requireNonNull(routes.known(lane.partition().topic()));
    String leader = view.leader(lane.partition().partition());
    if (leader == null || hasBrokenSince(leader, view)) {
      refresh(lane.partition().topic());
      return false;
    }
    Pipe pipe = pipeTo(leader);
    if (!pipe.hasRoom()) {
      return false;
    }
    long lingerNanos = flushes.get() > 0 ? 0 : options.linger().toNanos();
    long minAgeNanos = pipe.takesPartialBatches() ? lingerNanos : Long.MAX_VALUE;
    Lane.Departure departure = lane.depart(leader, producerId.value(), minAgeNanos, nowNanos);
    if (departure != null) {
      pipe.load(departure);
    }
    return departure != null;
  }

  /** Without acknowledgements, a broken stream is the only sign that a leader has moved. */
  private boolean hasBrokenSince(String address, TopicView view) {
    Long nanos = brokenAtNanos.get(address);
    return nanos != null && nanos - view.heardNanos() >= 0;
  }

  private Pipe pipeTo(String address) {
    Pipe pipe = pipes.get(address);
    if (pipe == null || pipe.end() != null) {
      pipe = new Pipe(link, address, options.acks(), this);
      pipes.put(address, pipe);
    }
    return pipe;
  }

  /** Runs while any batch waits, for all that only time brings about. */
  private void tick() {
    ticking = false;
    long nowNanos = System.nanoTime();
    long timeoutNanos = options.deliveryTimeout().toNanos();
    for (Lane lane : active) {
      lane.remove(it -> nowNanos - it.createdNanos > timeoutNanos)
          .forEach(it -> it.fail(expiry(it)));
      watchLeader(lane, nowNanos);
      if (lane.hasExhausted(producerId.value())) {
        producerId.discard();
      }
    }
    pump();
  }

  /** A node that has frozen closes no connection, so others are asked whether it still leads. */
  private void watchLeader(Lane lane, long nowNanos) {
    String topic = lane.partition().topic();
    TopicView view = requireNonNull(routes.known(topic));
    String leader = view.leader(lane.partition().partition());
    String awaited = lane.awaitedNode();
    String address = awaited == null ? leader : awaited;
    Pipe pipe = pipes.get(address);
    if (address != null && pipe != null && pipe.isStalled(nowNanos)) {
      link.nodes().avoid(address);
      refresh(topic);
      if (leader != null && !leader.equals(address)) {
        pipe.abort(
            new FlotillaException(
                Reason.TIMED_OUT,
                "The node at " + address + " has stopped answering.",
                true,
                true));
      }
    } else if (nowNanos - view.heardNanos() > MAX_VIEW_AGE_NANOS) {
      refresh(topic);
    }
  }

  private void refresh(String topic) {
    if (stopped || !refreshing.add(topic)) {
      return;
    }
    routes
        .refresh(topic)
        .whenCompleteAsync(
            (view, failure) -> {
              refreshing.remove(topic);
              for (Lane lane : active) {
                if (lane.partition().topic().equals(topic)) {
                  dropIfGone(lane, view, failure);
                }
              }
              changed();
            },
            link.loop());
  }

  private static void dropIfGone(Lane lane, TopicView view, @Nullable Throwable failure) {
    boolean gone =
        failure == null
            ? lane.partition().partition() >= view.leaders().size()
            : !Failures.of(failure).isRetriable();
    if (gone) {
      FlotillaException cause =
          failure == null ? GrpcProducer.noSuch(lane.partition()) : Failures.of(failure);
      lane.remove(all -> true).forEach(it -> it.fail(cause));
    }
  }

  private FlotillaException expiry(PendingBatch batch) {
    String leader = routes.leader(batch.lane.partition());
    Pipe pipe = pipes.get(leader);
    FlotillaException cause = batch.lastFailure;
    if (leader == null) {
      cause = Failures.refused(Reason.NOT_LEADER, "The partition has no leader.");
    } else if (cause == null) {
      cause = pipe == null ? producerId.lastFailure() : pipe.end();
    }
    return new FlotillaException(
        cause == null || cause.reason() == Reason.OUT_OF_SEQUENCE
            ? Reason.TIMED_OUT
            : cause.reason(),
        "A record for %s was not acknowledged within %d ms.%s"
            .formatted(
                batch.lane.partition(),
                options.deliveryTimeout().toMillis(),
                cause == null ? "" : " " + cause.getMessage()),
        true,
        batch.inDoubt);
  }
}
