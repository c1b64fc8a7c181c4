package io.flotilla.node.lag;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.lag.LagCall.Probe;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.partition.LedPartition;
import io.flotilla.node.partition.OffsetLookup;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** Answers the calls about lag, as a coordinator and as a leader. Safe to use from any thread. */
public final class LagAnswers {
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

  /** A partition that this node does not lead, or cannot read, is left out. */
  private CompletableFuture<Map<Probe, Extent>> extentsOf(List<Probe> probes) {
    Map<Probe, Extent> extents = new ConcurrentHashMap<>();
    return CompletableFuture.allOf(
            probes.stream()
                .map(
                    probe ->
                        completedFuture(probe)
                            .thenCompose(this::extentOf)
                            .thenAccept(it -> extents.put(probe, it)))
                .toArray(CompletableFuture<?>[]::new))
        .handle((done, someRefused) -> extents);
  }

  private CompletableFuture<Extent> extentOf(Probe probe) {
    Topic topic = cluster.image().topic(probe.partition().topicId());
    LedPartition partition =
        LedPartition.find(cluster, topic, probe.partition().index(), LedPartition.ANY_EPOCH);
    long start = partition.log().startOffset();
    long end = partition.log().committedOffset();
    return probe.offset() < 0 || Math.max(probe.offset(), start) >= end
        ? completedFuture(new Extent(start, end, -1))
        : lookup
            .atOffset(partition, probe.offset())
            .thenApply(found -> new Extent(start, end, found.timestampMillis()));
  }
}
