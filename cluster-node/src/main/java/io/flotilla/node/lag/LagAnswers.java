package io.flotilla.node.lag;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.PartitionId;
import io.flotilla.node.lag.LagCall.Probe;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.OffsetLookup;
import io.flotilla.node.partition.PartitionException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
  private final Timestamps timestamps = new Timestamps(System::nanoTime);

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

  /** A partition that this node does not lead is left out. */
  private CompletableFuture<Map<Probe, Extent>> extentsOf(List<Probe> probes) {
    Map<Probe, Extent> extents = new HashMap<>();
    Map<Probe, LedPartition> unread = new HashMap<>();
    for (Probe probe : probes) {
      LedPartition partition = led(probe.partition());
      if (partition != null) {
        long start = partition.log().startOffset();
        long end = partition.log().committedOffset();
        Probe place = probe.notBefore(start);
        extents.put(probe, new Extent(start, end, -1, partition.log().bytesFrom(place.offset())));
        if (probe.offset() >= 0 && place.offset() < end) {
          unread.put(place, partition);
        }
      }
    }
    return readTimestamps(unread)
        .thenApplyAsync(
            done -> {
              extents.replaceAll(this::withTimestamp);
              return extents;
            },
            worker);
  }

  /** Records are read one at a time. Those that there is no time for are left to a later call. */
  private CompletableFuture<Void> readTimestamps(Map<Probe, LedPartition> places) {
    long deadlineNanos = System.nanoTime() + READING_TIME.toNanos();
    CompletableFuture<Void> reads = completedFuture(null);
    for (Probe place : timestamps.toRead(places.keySet())) {
      LedPartition partition = requireNonNull(places.get(place));
      reads = reads.thenCompose(done -> readTimestamp(partition, place, deadlineNanos));
    }
    return reads.completeOnTimeout(null, READING_TIME.toMillis(), TimeUnit.MILLISECONDS);
  }

  private CompletableFuture<Void> readTimestamp(
      LedPartition partition, Probe place, long deadlineNanos) {
    return System.nanoTime() - deadlineNanos > 0
        ? completedFuture(null)
        : lookup
            .atOffset(partition, place.offset())
            .handle(
                (found, unreadable) -> {
                  if (unreadable == null && found.timestampMillis() >= 0) {
                    timestamps.remember(place, found.timestampMillis());
                  }
                  return null;
                });
  }

  private Extent withTimestamp(Probe probe, Extent extent) {
    long millis = probe.offset() < 0 ? -1 : timestamps.at(probe.notBefore(extent.startOffset()));
    return new Extent(extent.startOffset(), extent.endOffset(), millis, extent.unreadBytes());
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
