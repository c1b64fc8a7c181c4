package io.flotilla.node.cluster.core;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.codec.CallCodec;
import io.flotilla.node.cluster.decision.Call.CatchUp;
import io.flotilla.node.metadata.Partition;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds back the answer to a change until a client's next request, to whichever node, would see it.
 * The change is made by then, so a wait that runs out fails nothing. Owned by the core thread.
 */
final class Visibility {
  private static final Logger LOG = LoggerFactory.getLogger(Visibility.class);

  /** The most that one slow node can add to every change. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final CoreThread thread;
  private final LogHost host;
  private final Waits waits;
  private final LocalImage image;

  Visibility(CoreThread thread, LogHost host, Waits waits, LocalImage image) {
    this.thread = thread;
    this.host = host;
    this.waits = waits;
    this.image = image;
  }

  /** Waits for the new logs to have leaders, and then briefly for every node to know it all. */
  CompletableFuture<Void> everywhere(CatchUp change, Deadline deadline) {
    return waits
        .until(new EveryLog(change, this::isLed), deadline.remaining())
        .thenCompose(led -> askEveryNode(change, deadline.remainingUpTo(PATIENCE)));
  }

  /** Whether, within a moment, this node has the change and sees the new logs' replicas in sync. */
  CompletableFuture<Boolean> here(CatchUp change) {
    EveryLog inSync = new EveryLog(change, this::isInSync);
    return waits.until(
        () -> image.get().endOffset() >= change.endOffset() && inSync.getAsBoolean(), PATIENCE);
  }

  private CompletableFuture<Void> askEveryNode(CatchUp change, Duration timeout) {
    byte[] request = CallCodec.encode(change);
    return CompletableFuture.allOf(
        host.reachableNodes().stream()
            .map(node -> ask(node, request, timeout))
            .toArray(CompletableFuture<?>[]::new));
  }

  private CompletableFuture<Void> ask(int node, byte[] request, Duration timeout) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    thread.after(
        host.call(node, request, timeout),
        caughtUp -> done.complete(null),
        refusal -> {
          LOG.debug("Node {} has not confirmed a change: {}", node, refusal.getMessage());
          done.complete(null);
        });
    return done;
  }

  private boolean isLed(Partition partition) {
    return host.leadership(partition.logId()).hasLeader() || cannotElect(partition);
  }

  private boolean isInSync(Partition partition) {
    Leadership leadership = host.leadership(partition.logId());
    return leadership.hasLeader()
        ? leadership.inSync().containsAll(liveReplicas(partition))
        : cannotElect(partition);
  }

  private boolean cannotElect(Partition partition) {
    return liveReplicas(partition).size() <= partition.replicas().size() / 2;
  }

  private List<Integer> liveReplicas(Partition partition) {
    Set<Integer> reachable = host.reachableNodes();
    return partition.replicaNodes().stream().filter(reachable::contains).toList();
  }

  /** Whether each new log has passed a test, or is deleted. One that passed is not tested again. */
  private final class EveryLog implements BooleanSupplier {
    private final Predicate<Partition> test;
    private final long endLogId;
    private long nextLogId;

    EveryLog(CatchUp change, Predicate<Partition> test) {
      this.test = test;
      nextLogId = change.firstLogId();
      endLogId = change.firstLogId() + change.logCount();
    }

    @Override
    public boolean getAsBoolean() {
      for (; nextLogId < endLogId; nextLogId++) {
        Partition partition = image.get().partition(new LogId(nextLogId));
        if (partition != null && !test.test(partition)) {
          return false;
        }
      }
      return true;
    }
  }
}
