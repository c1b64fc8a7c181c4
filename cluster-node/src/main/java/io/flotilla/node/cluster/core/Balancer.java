package io.flotilla.node.cluster.core;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.metadata.Partition;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands each partition that this node leads back to its preferred leader, once that node has stayed
 * in sync for a while. With nothing to hand back it sets no timer. Owned by the core thread.
 */
final class Balancer {
  private static final Logger LOG = LoggerFactory.getLogger(Balancer.class);

  /** A node that keeps crashing just after its start should not get leadership each time. */
  private static final Duration PROBATION = Duration.ofSeconds(3);

  /** A hand-over pauses its partition's writes, so only so many start at each step. */
  private static final int HAND_OVERS_PER_STEP = 20;

  private static final Duration STEP = Duration.ofMillis(100);

  private final CoreThread thread;
  private final LogHost host;
  private final LocalImage image;

  /** When to hand over each log, earliest first. */
  private final Map<LogId, Deadline> due = new LinkedHashMap<>();

  private boolean stepping;

  Balancer(CoreThread thread, LogHost host, LocalImage image) {
    this.thread = thread;
    this.host = host;
    this.image = image;
  }

  /** Looks at a log that is new to the image, or whose leader or in-sync replicas have changed. */
  void consider(LogId id) {
    Partition partition = image.get().partition(id);
    if (partition == null || !isOwed(partition)) {
      due.remove(id);
      return;
    }
    due.putIfAbsent(id, Deadline.after(PROBATION));
    if (!stepping) {
      stepping = true;
      thread.schedule(STEP, this::step);
    }
  }

  private boolean isOwed(Partition partition) {
    int self = host.self().nodeId();
    Leadership leadership = host.leadership(partition.logId());
    return leadership.leader() == self
        && partition.preferredLeader() != self
        && leadership.inSync().contains(partition.preferredLeader());
  }

  private void step() {
    List<LogId> ready =
        due.entrySet().stream()
            .takeWhile(entry -> entry.getValue().hasPassed())
            .limit(HAND_OVERS_PER_STEP)
            .map(Map.Entry::getKey)
            .toList();
    ready.forEach(this::handOver);
    stepping = !due.isEmpty();
    if (stepping) {
      thread.schedule(STEP, this::step);
    }
  }

  private void handOver(LogId id) {
    due.remove(id);
    Partition partition = image.get().partition(id);
    ReplicatedLog log = host.log(id);
    if (partition != null && log != null && isOwed(partition)) {
      thread.after(
          log.handOverTo(partition.preferredLeader()),
          done -> consider(id),
          refusal -> {
            LOG.debug("{} keeps its leader for now: {}", id, refusal.getMessage());
            consider(id);
          });
    }
  }
}
