package io.flotilla.node;

import io.flotilla.log.StartException;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.host.LogHost;
import io.flotilla.log.host.Platform;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.core.Core;
import io.flotilla.node.cluster.core.CoreThread;
import io.flotilla.node.console.ConsoleFront;
import io.flotilla.node.console.report.Sources;
import io.flotilla.node.grpc.GrpcFront;
import io.flotilla.node.grpc.call.Threads;
import io.flotilla.node.grpc.service.Backend;
import io.flotilla.node.health.Health;
import io.flotilla.node.http.HttpFront;
import io.flotilla.node.kafka.KafkaServer;
import io.flotilla.node.lag.Lags;
import io.flotilla.node.partition.KafkaRecords;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.traffic.Traffic;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One running node: the log host, the core and the coordinator over it, and the three fronts over
 * all. Safe to use from any thread. Every fault reaches one handler, which stops the node and fails
 * {@link #stopped}.
 */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final Duration HAND_OVER_TIMEOUT = Duration.ofSeconds(10);

  /** After the hand-over, time for replies to leave and for clients to learn the new leaders. */
  private static final Duration LINGER = Duration.ofMillis(500);

  private final int id;
  private final LogHost host;
  private final Core core;
  private final Coordination coordination;
  private final KafkaServer kafka;
  private final GrpcFront grpc;
  private final HttpFront http;
  private final ConsoleFront console;
  private final Health health;
  private final CompletableFuture<Throwable> firstFault = new CompletableFuture<>();
  private final CompletableFuture<Void> serving = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final AtomicBoolean stopping = new AtomicBoolean();

  private Node(Settings settings, Disk disk, InstantSource clock, HttpFront http, Health health) {
    this.http = http;
    this.health = health;
    id = settings.nodeId();
    HostEvents events = new HostEvents(health, firstFault::complete);
    host =
        LogHost.open(settings.hostConfig(), new Platform(disk, clock, new KafkaRecords()), events);
    health.joining(host);
    core = new Core(settings, host, clock, firstFault::complete);
    coordination = new Coordination(settings, core.cluster(), host, clock, firstFault::complete);
    Traffic traffic = new Traffic(core.cluster()::image);
    KafkaServer bound = null;
    try {
      bound =
          KafkaServer.bind(settings, core.cluster(), coordination.groups(), host, clock, traffic);
      // Only now, since a node that is started twice is better told of its directory.
      http.requirePort();
      grpc =
          GrpcFront.bind(
              new Backend(
                  settings,
                  core.cluster(),
                  coordination.groups(),
                  coordination.lags(),
                  host,
                  clock,
                  traffic,
                  Threads.create()),
              firstFault::complete);
    } catch (RuntimeException e) {
      try (host;
          core;
          coordination;
          KafkaServer opened = bound) {
        throw e;
      }
    }
    kafka = bound;
    console = consoleOver(traffic, clock);
    Routes routes =
        new Routes(
            settings,
            health,
            core.cluster(),
            coordination.groups(),
            coordination.lags(),
            host,
            clock,
            traffic,
            console,
            http.worker());
    events.deliverTo(core, coordination.answers(), grpc, console);
    coordination.start();
    core.start(() -> serve(routes));
    // A fault is reported on a thread that the stop has to wait for.
    firstFault.thenRun(() -> new Thread(this::halt, "flotilla-fault-" + id).start());
  }

  /** Starts a node on the machine's own disk and clock. */
  public static Node start(Settings settings) {
    return start(settings, Disk.local(), InstantSource.system());
  }

  /**
   * Recovers the data directory and binds the ports. It does not wait for the other nodes. The HTTP
   * port opens first, so that it can tell of a long recovery.
   *
   * @throws StartException if the directory or a port cannot be used; nothing stays open
   */
  public static Node start(Settings settings, Disk disk, InstantSource clock) {
    Health health = new Health(settings.hostConfig().electionTimeout());
    HttpFront http = new HttpFront(settings, Routes.whileStarting(settings.nodeId(), health));
    try {
      return new Node(settings, disk, clock, http, health);
    } catch (RuntimeException | Error e) {
      http.close();
      throw e;
    }
  }

  /**
   * Completes once clients can use the node, or fails if it stops first. A new cluster needs every
   * founder for that, but a node that has served before comes to serve even alone. What is chained
   * to it must not block.
   */
  public CompletableFuture<Void> serving() {
    return serving;
  }

  /** Completes once the node has released everything. After a fault, it fails with the cause. */
  public CompletableFuture<Void> stopped() {
    return stopped;
  }

  /** The cluster as this node sees it, once it is {@link #serving}. */
  public Cluster cluster() {
    return core.cluster();
  }

  /** The lag of the cluster's consumer groups, once the node is {@link #serving}. */
  public Lags lags() {
    return coordination.lags();
  }

  /** The node's replicas, the metadata's among them, for tools that inspect them. */
  public LogHost logs() {
    return host;
  }

  /** Hands over every leadership that it can, lets replies under way leave, and stops. */
  @Override
  public void close() {
    stop(true);
  }

  /** Stops without handing over, so that to the other nodes it looks like a crash. */
  public void halt() {
    stop(false);
  }

  private ConsoleFront consoleOver(Traffic traffic, InstantSource clock) {
    return new ConsoleFront(
        new Sources(
            core.cluster(),
            coordination.groups(),
            coordination.lags(),
            traffic,
            host,
            clock,
            new CoreThread("console", id, firstFault::complete),
            new CoreThread("console-reader", id, firstFault::complete),
            new CoreThread("console-disks", id, firstFault::complete)));
  }

  private void serve(Routes routes) {
    if (!stopping.get()) {
      kafka.startServing();
      grpc.startServing();
      http.serve(routes.all());
      health.serving(core.cluster());
      serving.complete(null);
    }
  }

  private void stop(boolean handOver) {
    if (!stopping.compareAndSet(false, true)) {
      // The first caller does the work, and the outcome is told through stopped().
      stopped.handle((done, fault) -> true).join();
      return;
    }
    health.stopping();
    try (http;
        host;
        core;
        coordination;
        kafka;
        grpc;
        console) {
      if (handOver) {
        CompletableFuture.anyOf(retire(), firstFault).join();
      }
    } catch (RuntimeException | Error e) {
      firstFault.complete(e);
    }
    report(firstFault.getNow(null));
  }

  private CompletableFuture<Boolean> retire() {
    Duration linger = serving.isDone() ? LINGER : Duration.ZERO;
    return host.retire(HAND_OVER_TIMEOUT)
        .thenCompose(
            retired ->
                new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, linger.toMillis(), TimeUnit.MILLISECONDS));
  }

  private void report(@Nullable Throwable fault) {
    if (fault == null) {
      stopped.complete(null);
      serving.completeExceptionally(new StartException("Node " + id + " stopped before serving."));
      return;
    }
    if (!(fault instanceof StartException)) {
      LOG.error("Node {} stopped on a fault.", id, fault);
    }
    stopped.completeExceptionally(fault);
    serving.completeExceptionally(fault);
  }
}
