package io.flotilla.node.cluster.core;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.core.Replayer.Advance;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Creates the local replicas that the image has, and deletes those that it has deleted. It looks
 * only at log ids that the image has passed: a local log with a higher one is not deleted, but not
 * yet replayed. Owned by the core thread.
 */
final class Reconciler {
  /** The host's loop does this work, and has to serve the other partitions in between. */
  private static final int AT_ONCE = 16;

  private final CoreThread thread;
  private final LogHost host;
  private final LocalImage image;
  private final Queue<LogId> waiting = new ArrayDeque<>();
  private int underWay;

  Reconciler(CoreThread thread, LogHost host, LocalImage image) {
    this.thread = thread;
    this.host = host;
    this.image = image;
  }

  /** The first advance starts from the empty image, so it covers all that was missed while down. */
  void follow(Advance advance) {
    for (UUID topicId : advance.doomedTopics()) {
      Topic topic = advance.from().topic(topicId);
      if (topic != null) {
        topic.partitions().forEach(partition -> waiting.add(partition.logId()));
      }
    }
    for (long value = advance.from().nextLogId(); value < advance.to().nextLogId(); value++) {
      LogId id = new LogId(value);
      if (advance.to().partition(id) != null || hasTraceOf(id)) {
        waiting.add(id);
      }
    }
    proceed();
  }

  private boolean hasTraceOf(LogId id) {
    return host.log(id) != null || !host.leadership(id).equals(Leadership.UNKNOWN);
  }

  private void proceed() {
    while (underWay < AT_ONCE && !waiting.isEmpty()) {
      LogId id = waiting.remove();
      Partition partition = image.get().partition(id);
      if (partition == null) {
        // With no replica here, the host still has to forget who led the log.
        track(host.delete(id));
      } else if (partition.replicaNodes().contains(host.self().nodeId())) {
        track(host.create(id, partition.replicas()));
      }
    }
  }

  /** The host refuses only once it has stopped, and the next start reconciles again. */
  private <T> void track(CompletableFuture<T> call) {
    underWay++;
    thread.after(
        call,
        done -> {
          underWay--;
          proceed();
        },
        stopped -> waiting.clear());
  }
}
