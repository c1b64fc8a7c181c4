package io.flotilla.node.cluster.core;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogException;
import io.flotilla.log.LogId;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.core.Replayer.Advance;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates the local replicas that the image has, and deletes those that it has deleted. It looks
 * only at log ids that the image has passed: a local log with a higher one is not deleted, but not
 * yet replayed. Owned by the core thread.
 */
final class Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

  private final CoreThread thread;
  private final LogHost host;
  private final LocalImage image;
  private final Set<LogId> toRetry = new LinkedHashSet<>();
  private final Set<LogId> failing = new LinkedHashSet<>();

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
        topic.partitions().forEach(partition -> reconcile(partition.logId()));
      }
    }
    for (long value = advance.from().nextLogId(); value < advance.to().nextLogId(); value++) {
      LogId id = new LogId(value);
      if (advance.to().partition(id) != null || hasTraceOf(id)) {
        reconcile(id);
      }
    }
  }

  private boolean hasTraceOf(LogId id) {
    return host.log(id) != null || !host.leadership(id).equals(Leadership.UNKNOWN);
  }

  private void reconcile(LogId id) {
    Partition partition = image.get().partition(id);
    if (partition == null) {
      // With no replica here, the host still has to forget who led the log.
      retryIfRefused(id, host.delete(id));
    } else if (partition.replicas().contains(host.self())) {
      retryIfRefused(id, host.create(id, partition.replicas()));
    }
  }

  private <T> void retryIfRefused(LogId id, CompletableFuture<T> call) {
    thread.after(call, done -> failing.remove(id), refusal -> retryLater(id, refusal));
  }

  private void retryLater(LogId id, LogException refusal) {
    if (failing.isEmpty()) {
      LOG.warn("A replica cannot be created or deleted yet: {}", refusal.getMessage());
    }
    failing.add(id);
    if (toRetry.isEmpty()) {
      thread.schedule(RETRY_DELAY, this::retry);
    }
    toRetry.add(id);
  }

  private void retry() {
    List<LogId> due = List.copyOf(toRetry);
    toRetry.clear();
    due.forEach(this::reconcile);
  }
}
