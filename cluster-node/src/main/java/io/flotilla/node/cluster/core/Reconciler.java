package io.flotilla.node.cluster.core;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogException;
import io.flotilla.log.LogId;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Creates the local replicas that the image has, and deletes those that it has deleted. It judges
 * only log ids that the image has passed: a log with a higher one is not deleted, but not yet
 * replayed. Owned by the core thread.
 */
final class Reconciler {
  /** The host's loop does this work, and has to serve the other partitions in between. */
  private static final int AT_ONCE = 16;

  private final CoreThread thread;
  private final LogHost host;
  private final LocalImage image;
  private final Policies policies;
  private final Chronicle chronicle;
  private final Queue<Runnable> waiting = new ArrayDeque<>();

  /** Logs that the host knows of, and the image does not yet. */
  private final NavigableSet<LogId> ahead = new TreeSet<>(Comparator.comparing(LogId::value));

  private int underWay;

  Reconciler(
      CoreThread thread, LogHost host, LocalImage image, Policies policies, Chronicle chronicle) {
    this.thread = thread;
    this.host = host;
    this.image = image;
    this.policies = policies;
    this.chronicle = chronicle;
  }

  /** Looks at a log that the host has a replica of, or has heard of a leader for. */
  void consider(LogId id) {
    if (id.value() >= image.get().nextLogId()) {
      ahead.add(id);
    } else if (!id.isVital() && image.get().partition(id) == null && hasTraceOf(id)) {
      delete(id);
    }
  }

  void follow(Advance advance) {
    while (!ahead.isEmpty() && ahead.first().value() < advance.to().nextLogId()) {
      LogId id = ahead.first();
      ahead.remove(id);
      consider(id);
    }
    for (UUID topicId : advance.changedTopics()) {
      Topic before = advance.from().topic(topicId);
      Topic after = advance.to().topic(topicId);
      List<Partition> known = before == null ? List.of() : before.partitions();
      if (after == null) {
        known.forEach(partition -> delete(partition.logId()));
      } else {
        policies.applyTo(after);
        after.partitions().stream()
            .skip(known.size())
            .filter(partition -> partition.replicaNodes().contains(host.self().nodeId()))
            .forEach(partition -> enqueue(() -> create(after, partition)));
      }
    }
  }

  private boolean hasTraceOf(LogId id) {
    return host.log(id) != null || !host.leadership(id).equals(Leadership.UNKNOWN);
  }

  /** With no replica here, the host still has to forget who led the log. */
  private void delete(LogId id) {
    enqueue(() -> track(id, host.delete(id), done -> {}));
  }

  private void create(Topic topic, Partition partition) {
    if (image.get().partition(partition.logId()) != null) {
      track(
          partition.logId(),
          host.create(partition.logId(), partition.replicas()),
          log -> policies.applyTo(log, topic.id()));
    }
  }

  private void enqueue(Runnable step) {
    waiting.add(step);
    proceed();
  }

  private void proceed() {
    while (underWay < AT_ONCE && !waiting.isEmpty()) {
      waiting.remove().run();
    }
  }

  /** The host refuses for a failed directory or once it has stopped. The next start tries again. */
  private <T> void track(LogId id, CompletableFuture<T> call, Consumer<T> onResult) {
    underWay++;
    thread.after(
        call,
        result -> {
          onResult.accept(result);
          stepEnded();
        },
        refusal -> {
          if (refusal.reason() == LogException.Reason.DIRECTORY_OFFLINE) {
            chronicle.add(News.offline(id, String.valueOf(refusal.getMessage())));
          }
          stepEnded();
        });
  }

  private void stepEnded() {
    underWay--;
    proceed();
  }
}
