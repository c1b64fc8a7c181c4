package io.flotilla.node.launch;

import static java.util.stream.Collectors.joining;

import io.flotilla.log.StartException;
import io.flotilla.node.Node;
import io.flotilla.node.settings.Listener;
import io.flotilla.node.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives this process over to one node, until a signal or a fault ends it. */
public final class NodeRunner {
  /** Starts the line that says why a process gave up. */
  public static final String ERROR_PREFIX = "flotilla: ";

  /** How long a node may take to hand over and close. Its journal covers an exit before that. */
  static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

  private static final Logger LOG = LoggerFactory.getLogger(NodeRunner.class);

  private NodeRunner() {}

  /**
   * Runs the node. The process exits with 0 after SIGTERM or SIGINT, and with 1 after a fault.
   *
   * @throws StartException if the node cannot start, or cannot join its cluster
   */
  public static void run(
      Settings settings, Function<Settings, Node> starter, Runnable whenServing) {
    settings.notices().forEach(LOG::warn);
    Node node = starter.apply(settings);
    Thread onSignal = new Thread(() -> closeAndExit(node), "flotilla-stop");
    Runtime.getRuntime().addShutdownHook(onSignal);
    LOG.info(
        "Node {} has started in {}, as one of the nodes {}.",
        settings.nodeId(),
        settings.hostConfig().directories().get(0),
        new TreeSet<>(settings.hostConfig().founders().keySet()));
    try {
      // If the node never serves, stopped() tells why.
      if (node.serving().handle((serving, failure) -> failure == null).join()) {
        LOG.info(
            "Node {} serves Kafka clients on {}, gRPC clients on {}, and HTTP on {}.",
            settings.nodeId(),
            addresses(settings.listeners()),
            addresses(settings.grpcListeners()),
            settings.httpAddress());
        whenServing.run();
      }
      node.stopped().join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof StartException refusal) {
        Runtime.getRuntime().removeShutdownHook(onSignal);
        throw refusal;
      }
      exitAfterFault(e);
    }
  }

  private static void closeAndExit(Node node) {
    LOG.info("Handing over leadership and stopping.");
    try {
      CompletableFuture.runAsync(node::close, task -> new Thread(task, "flotilla-close").start())
          .thenCompose(closed -> node.stopped())
          .orTimeout(CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
          .join();
    } catch (CompletionException e) {
      exitAfterFault(e);
    }
    LOG.info("Stopped.");
    // The JVM would exit with 128 plus the signal, which supervisors take for a failure.
    Runtime.getRuntime().halt(0);
  }

  /** Halts without a hand-over or a checkpoint: after a fault, only the journal is trusted. */
  private static void exitAfterFault(CompletionException e) {
    System.err.println(ERROR_PREFIX + "The node stopped after a fault: " + e.getCause());
    Runtime.getRuntime().halt(1);
  }

  private static String addresses(List<Listener> listeners) {
    return listeners.stream().map(Listener::advertisedAddress).collect(joining(", "));
  }
}
