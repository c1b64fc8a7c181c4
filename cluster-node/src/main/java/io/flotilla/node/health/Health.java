package io.flotilla.node.health;

import static java.util.stream.Collectors.joining;

import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import java.time.Duration;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Judges this node alone, never the cluster. Safe to use from any thread. It asks no other thread,
 * so it has an answer when they are stuck.
 */
public final class Health {
  /** A restart costs more than a slow disk does, so it is asked for only after this long. */
  private static final Duration HOPELESS_STALL = Duration.ofMinutes(1);

  /** How long a node that was away waits to learn who leads its replicas. */
  private static final int ELECTION_TIMEOUTS_TO_FIND_LEADERS = 10;

  private sealed interface Phase {}

  private record Recovering() implements Phase {}

  private record Joining(LogHost host) implements Phase {}

  private record Serving(LogHost host, Cluster cluster) implements Phase {}

  private record Stopping() implements Phase {}

  private final Duration stallLimit;
  private final Duration timeToFindLeaders;
  private Phase phase = new Recovering();
  private boolean away = true;
  private long backSinceNanos;
  private @Nullable CatchUp catchUp;

  /** A node that is stuck for as long as the election timeout is not ready. */
  public Health(Duration electionTimeout) {
    stallLimit = electionTimeout;
    timeToFindLeaders = electionTimeout.multipliedBy(ELECTION_TIMEOUTS_TO_FIND_LEADERS);
  }

  /** The data directories are recovered, and the node looks for the others. */
  public synchronized void joining(LogHost host) {
    phase = new Joining(host);
  }

  /** The node takes clients. */
  public synchronized void serving(Cluster cluster) {
    if (phase instanceof Joining joining) {
      phase = new Serving(joining.host(), cluster);
      noteMajority(cluster);
    }
  }

  /** Another node came or went. A cut can begin and end between two probes. */
  public synchronized void reachabilityChanged() {
    if (phase instanceof Serving serving) {
      noteMajority(serving.cluster());
    }
  }

  public synchronized void stopping() {
    phase = new Stopping();
  }

  /** Why the node should be restarted, if it should. */
  public synchronized Optional<String> whyNotLive() {
    if (phase instanceof Joining joining) {
      return stall(joining.host(), HOPELESS_STALL);
    }
    return phase instanceof Serving serving
        ? stall(serving.host(), HOPELESS_STALL)
        : Optional.empty();
  }

  /** Why clients should go elsewhere, and a rolling restart should wait, if they should. */
  public synchronized Optional<String> whyNotReady() {
    if (phase instanceof Serving serving) {
      return stall(serving.host(), stallLimit).or(() -> standing(serving.cluster()));
    }
    if (phase instanceof Joining joining) {
      return Optional.of(
          "The node waits to join its cluster, and so far reaches the nodes %s."
              .formatted(new TreeSet<>(joining.host().reachableNodes())));
    }
    return Optional.of(
        phase instanceof Recovering ? "The node is recovering its data." : "The node is stopping.");
  }

  private void noteMajority(Cluster cluster) {
    if (cluster.isCutOff()) {
      away = true;
      catchUp = null;
    } else if (away) {
      away = false;
      backSinceNanos = System.nanoTime();
    }
  }

  private Optional<String> standing(Cluster cluster) {
    noteMajority(cluster);
    if (away) {
      return Optional.of(
          "The node is cut off: it reaches %d of %d nodes, counting itself, which is no majority."
              .formatted(cluster.liveNodes().size(), cluster.image().nodes().size()));
    }
    if (catchUp == null) {
      catchUp = new CatchUp(cluster);
    }
    long behind =
        catchUp.replicasBehind(System.nanoTime() - backSinceNanos < timeToFindLeaders.toNanos());
    return behind == 0
        ? Optional.empty()
        : Optional.of(
            "The node is catching up, with %d of its replicas still to go.".formatted(behind));
  }

  private static Optional<String> stall(LogHost host, Duration limit) {
    String howLong = " for over " + limit.toMillis() + " ms.";
    return host.isLoopStalled(limit)
        ? Optional.of("The thread that runs the node's logs has been stuck" + howLong)
        : host.stalledDirectories(limit).stream()
            .findFirst()
            .map(directory -> "A sync in " + directory + " has been stuck" + howLong);
  }
}
