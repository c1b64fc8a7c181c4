package io.flotilla.node.lag;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.lag.LagCall.Probe;
import io.flotilla.node.partition.FoundOffset;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.OffsetLookup;
import io.flotilla.node.partition.PartitionException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Answers the calls about lag, as a coordinator and as a leader. Safe to use from any thread. */
public final class LagAnswers {
  /** Well within the time that the caller waits. */
  private static final Duration READING_TIME = Duration.ofMillis(1_500);

  private final Cluster cluster;
  private final Groups groups;
  private final Executor worker;
  private final OffsetLookup lookup;

  /** The worker decodes the calls, and reads the batches that hold the oldest unread records. */
  public LagAnswers(Cluster cluster, Groups groups, Executor worker) {
    this.cluster = cluster;
    this.groups = groups;
    this.worker = worker;
    this.lookup = new OffsetLookup(worker);
  }

  /** Whether a call from a node is one of these, and not the core's. */
  public static boolean takes(byte[] request) {
    return LagCodec.isLagCall(request);
  }

  public CompletableFuture<byte[]> answer(byte[] request) {
    return CompletableFuture.supplyAsync(() -> LagCodec.decodeCall(request), worker)
        .thenCompose(
            call ->
                call instanceof LagCall.Positions positions
                    ? groups
                        .positions(positions.groupId())
                        .thenApplyAsync(LagCodec::encodePositions, worker)
                    : extentsOf(((LagCall.Extents) call).probes())
                        .thenApply(LagCodec::encodeExtents));
  }

  /**
   * A partition that this node does not lead is left out. Records are read one at a time, and those
   * that cannot be read in time leave only their age unknown.
   */
  private CompletableFuture<Map<Probe, Extent>> extentsOf(List<Probe> probes) {
    Map<Probe, Extent> extents = new ConcurrentHashMap<>();
    long deadlineNanos = System.nanoTime() + READING_TIME.toNanos();
    CompletableFuture<Void> reads = completedFuture(null);
    for (Probe probe : probes) {
      LedPartition partition = led(probe.partition());
      if (partition != null) {
        long start = partition.log().startOffset();
        long end = partition.log().committedOffset();
        long bytes = partition.log().bytesFrom(Math.max(probe.offset(), start));
        extents.put(probe, new Extent(start, end, -1, bytes));
        if (probe.offset() >= 0 && Math.max(probe.offset(), start) < end) {
          reads =
              reads
                  .thenCompose(done -> timestampAt(partition, probe.offset(), deadlineNanos))
                  .thenAccept(millis -> extents.put(probe, new Extent(start, end, millis, bytes)));
        }
      }
    }
    return reads
        .completeOnTimeout(null, READING_TIME.toMillis(), TimeUnit.MILLISECONDS)
        .thenApply(done -> new HashMap<>(extents));
  }

  private CompletableFuture<Long> timestampAt(
      LedPartition partition, long offset, long deadlineNanos) {
    return System.nanoTime() - deadlineNanos > 0
        ? completedFuture(-1L)
        : lookup
            .atOffset(partition, offset)
            .thenApply(FoundOffset::timestampMillis)
            .exceptionally(unreadable -> -1L);
  }

  private @Nullable LedPartition led(PartitionId id) {
    try {
      return LedPartition.find(
          cluster, cluster.image().topic(id.topicId()), id.index(), LedPartition.ANY_EPOCH);
    } catch (PartitionException notHere) {
      return null;
    }
  }
}
