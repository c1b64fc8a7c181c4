package io.flotilla.node.lag;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogPolicy;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.groups.Position;
import io.flotilla.node.lag.LagCall.Probe;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * The lag of any group, from any node, by group, topic and partition. Safe to use from any thread,
 * and no method blocks. A future fails, with a {@code LogException} or a {@code
 * CoordinatorException}, only if the coordinator cannot be asked.
 */
public final class Lags {
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(3);
  private static final int PROBES_PER_CALL = 100_000;
  private static final Comparator<PartitionLag> ORDER =
      comparing((PartitionLag it) -> it.position().groupId())
          .thenComparing(PartitionLag::topic)
          .thenComparingInt(it -> it.position().partition().index());

  private final Cluster cluster;
  private final LogHost host;
  private final Groups groups;
  private final InstantSource clock;
  private final Executor worker;
  private final Duration callTimeout;

  /** The worker does the sums, which are too many for an event loop. */
  public Lags(Cluster cluster, LogHost host, Groups groups, InstantSource clock, Executor worker) {
    this(cluster, host, groups, clock, worker, CALL_TIMEOUT);
  }

  private Lags(
      Cluster cluster,
      LogHost host,
      Groups groups,
      InstantSource clock,
      Executor worker,
      Duration callTimeout) {
    this.cluster = cluster;
    this.host = host;
    this.groups = groups;
    this.clock = clock;
    this.worker = worker;
    this.callTimeout = callTimeout;
  }

  /** The same, for a caller that would rather do without a node's figures than wait longer. */
  public Lags within(Duration timeout) {
    return new Lags(cluster, host, groups, clock, worker, timeout);
  }

  /** One row for each partition that the group owns or has an offset for; none if it is unknown. */
  public CompletableFuture<List<PartitionLag>> ofGroup(String groupId) {
    return groups
        .locate(groupId)
        .thenCompose(
            nodeId ->
                measure(ask(nodeId, new LagCall.Positions(groupId), LagCodec::decodePositions)));
  }

  /** The rows of all the groups that this node coordinates. Each group has just one such node. */
  public CompletableFuture<List<PartitionLag>> ofGroupsHere() {
    return measure(groups.positions(null));
  }

  /** The positions come first, so that no commit is newer than the end that it is compared with. */
  private CompletableFuture<List<PartitionLag>> measure(CompletableFuture<List<Position>> found) {
    return found.thenComposeAsync(
        positions -> extentsOf(positions).thenApply(extents -> rowsOf(positions, extents)), worker);
  }

  /** A leader that does not answer costs only its own partitions' figures. */
  private CompletableFuture<Map<Probe, Extent>> extentsOf(List<Position> positions) {
    Map<Integer, List<Probe>> byLeader =
        positions.stream().map(Probe::of).distinct().collect(groupingBy(this::leaderOf));
    byLeader.remove(Leadership.NO_LEADER);
    Map<Probe, Extent> extents = new ConcurrentHashMap<>();
    List<CompletableFuture<Void>> calls = new ArrayList<>();
    byLeader.forEach(
        (leader, probes) -> {
          for (int first = 0; first < probes.size(); first += PROBES_PER_CALL) {
            List<Probe> some =
                probes.subList(first, Math.min(first + PROBES_PER_CALL, probes.size()));
            calls.add(
                ask(leader, new LagCall.Extents(some), LagCodec::decodeExtents)
                    .thenAccept(extents::putAll));
          }
        });
    return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
        .handleAsync((done, someUnanswered) -> extents, worker);
  }

  private int leaderOf(Probe probe) {
    Partition partition = probe.partition().findIn(cluster.image());
    return partition == null ? Leadership.NO_LEADER : cluster.leadership(partition).leader();
  }

  private <T> CompletableFuture<T> ask(int nodeId, LagCall call, Function<byte[], T> decoder) {
    return host.call(nodeId, LagCodec.encode(call), callTimeout).thenApplyAsync(decoder, worker);
  }

  private List<PartitionLag> rowsOf(List<Position> positions, Map<Probe, Extent> extents) {
    long nowMillis = clock.millis();
    Map<String, LogPolicy> policies = new HashMap<>();
    List<PartitionLag> rows = new ArrayList<>();
    for (Position position : positions) {
      Topic topic = cluster.image().topic(position.partition().topicId());
      Extent extent = extents.get(Probe.of(position));
      OptionalLong committed = position.committedOffset();
      if (topic != null) {
        LogPolicy policy =
            policies.computeIfAbsent(topic.name(), name -> cluster.settings(topic).logPolicy());
        Lag lag =
            extent == null || committed.isEmpty()
                ? null
                : Lag.of(committed.getAsLong(), extent, policy, nowMillis);
        rows.add(new PartitionLag(topic.name(), position, extent, lag));
      }
    }
    rows.sort(ORDER);
    return rows;
  }
}
