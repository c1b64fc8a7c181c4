package io.flotilla.chaos.cluster;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.node.Order;
import io.flotilla.chaos.node.OrderDesk;
import io.flotilla.node.launch.FreePorts;
import io.flotilla.node.launch.LocalCluster;
import io.flotilla.node.launch.NodeProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * Node processes that the run starts on free loopback ports, with proxies between them. Node N logs
 * to {@code node-N/node.log} in the run's folder.
 */
public final class OwnCluster implements Cluster {
  /** A quarter of the default, so that a failover fits into a short fault. */
  public static final Duration ELECTION_TIMEOUT = Duration.ofMillis(500);

  private static final int SMALL_FILE_BYTES = 128 << 10;

  /**
   * Files roll and are reused, and checkpoints, scrubs, deletions, snapshots of the metadata and
   * compactions all happen within seconds. A group soon misses a member.
   */
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          setting("election.timeout.ms", ELECTION_TIMEOUT.toMillis()),
          setting("replica.lag.time.max.ms", 2_000),
          setting("log.segment.bytes", SMALL_FILE_BYTES),
          setting("journal.file.bytes", SMALL_FILE_BYTES),
          setting("log.scrub.interval.ms", 5_000),
          setting("log.retention.check.interval.ms", 200),
          setting("log.cleaner.backoff.ms", 200),
          setting("log.cleaner.dedupe.buffer.size", 128 << 10),
          setting("metadata.log.max.record.bytes.between.snapshots", 1),
          setting("log.roll.ms", 3_000),
          setting("group.min.session.timeout.ms", ELECTION_TIMEOUT.toMillis()),
          setting("group.consumer.session.timeout.ms", 4 * ELECTION_TIMEOUT.toMillis()),
          setting("group.consumer.heartbeat.interval.ms", ELECTION_TIMEOUT.toMillis() / 2),
          setting("offsets.topic.num.partitions", 1),
          // No jump of a clock may let the offsets expire.
          setting("offsets.retention.minutes", TimeUnit.DAYS.toMinutes(1_000)));

  private final Network network = new Network();
  private final SortedMap<Integer, OwnNode> nodes = new TreeMap<>();
  private final Map<Integer, String> addresses = new HashMap<>();
  private final List<String> grpcAddresses = new ArrayList<>();
  private final Set<Integer> paused = new HashSet<>();

  private OwnCluster() {}

  private static Map.Entry<String, String> setting(String name, long value) {
    return Map.entry(name, Long.toString(value));
  }

  /**
   * Lays out a cluster, which the first {@link #heal} starts.
   *
   * @param main {@link ChaosNode}, or a class whose main ends in that one's
   * @param onDeath told, on any thread, of a node that exits when no fault has asked it to
   */
  public static OwnCluster prepare(
      Path folder, int size, Class<?> main, BiConsumer<Integer, String> onDeath) {
    OwnCluster cluster = new OwnCluster();
    NodeJvm jvm = new NodeJvm();
    LocalCluster layout = new LocalCluster(folder);
    Map<String, String> settings = new HashMap<>(SETTINGS);
    // Only then is a minority of the nodes a minority of every log.
    settings.put("offsets.topic.replication.factor", Integer.toString(size));
    try {
      layout.configure(size, FreePorts.row(size), settings, cluster.network::route);
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
    for (int id : layout.nodeIds()) {
      NodeProcess files = layout.node(id);
      cluster.addresses.put(id, layout.address(id));
      cluster.grpcAddresses.add(layout.grpcAddress(id));
      cluster.nodes.put(
          id,
          new OwnNode(
              id,
              files,
              options -> jvm.launcher(main, files, OwnNode.directoriesOf(id, files), options),
              evidence -> onDeath.accept(id, evidence)));
    }
    return cluster;
  }

  public OwnNode node(int id) {
    return requireNonNull(nodes.get(id));
  }

  public Network network() {
    return network;
  }

  /** Whether every node knows every log, the metadata too, to have all replicas in sync. */
  public boolean isWhole() {
    try {
      return nodes.values().stream()
          .allMatch(
              node ->
                  node.files().isServing()
                      && node.ask(Order.LIST_SHORT_ISRS.with(nodes.size())).isEmpty());
    } catch (ChaosException stoppedMeanwhile) {
      return false;
    }
  }

  @Override
  public List<Integer> nodeIds() {
    return List.copyOf(nodes.keySet());
  }

  @Override
  public String address(int id) {
    return requireNonNull(addresses.get(id));
  }

  @Override
  public String grpcBootstrap() {
    return String.join(",", grpcAddresses);
  }

  @Override
  public Duration failureTimeout() {
    return ELECTION_TIMEOUT;
  }

  @Override
  public boolean hasDeadNode() {
    return !nodes.values().stream().allMatch(OwnNode::isAlive);
  }

  @Override
  public void kill(List<Integer> ids) {
    Parallel.forEach(ids, id -> node(id).kill());
  }

  @Override
  public void start(List<Integer> ids) {
    ids.forEach(id -> node(id).start());
  }

  @Override
  public void pause(List<Integer> ids) {
    paused.addAll(ids);
    Parallel.forEach(ids, id -> node(id).files().pause());
  }

  @Override
  public void resume(List<Integer> ids) {
    ids.forEach(paused::remove);
    Parallel.forEach(ids, id -> node(id).files().resume());
  }

  @Override
  public void isolate(List<Integer> ids) {
    network.cut(Network.Link.between(ids, nodeIds()));
  }

  @Override
  public void heal() {
    network.heal();
    resume(paused.stream().filter(id -> node(id).isAlive()).toList());
    nodes.values().stream().filter(OwnNode::isAlive).forEach(node -> node.ask(Order.HEAL.with()));
    start(nodeIds());
  }

  /** Kills the nodes, and leaves their files to be looked at. */
  @Override
  public void close() {
    try (network) {
      kill(nodeIds());
    }
    nodes.values().forEach(node -> Folders.delete(OrderDesk.portFile(node.files())));
  }
}
