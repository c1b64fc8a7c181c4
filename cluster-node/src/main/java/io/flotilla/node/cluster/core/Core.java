package io.flotilla.node.cluster.core;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.Restoration;
import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.cluster.codec.CallCodec;
import io.flotilla.node.cluster.codec.ReplyCodec;
import io.flotilla.node.cluster.decision.Call;
import io.flotilla.node.cluster.decision.Decider;
import io.flotilla.node.cluster.decision.Reply;
import io.flotilla.node.metadata.Endpoint;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.settings.Listener;
import io.flotilla.node.settings.NodeSettings;
import io.flotilla.node.settings.Settings;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Wires the parts of the core, and passes what the log host reports on to the core thread. Safe to
 * use from any thread, and only {@link #close} blocks.
 */
public final class Core implements AutoCloseable {
  private final Settings settings;
  private final LogHost host;
  private final InstantSource clock;
  private final CoreThread thread;
  private final Waits waits;
  private final LocalImage image;
  private final Reconciler reconciler;
  private final Snapshots snapshots;
  private final Balancer balancer;
  private final Outages outages;
  private final Chronicle chronicle;
  private final Visibility visibility;
  private final Registrar registrar;
  private final Changes changes;
  private final Cluster cluster;
  private final Set<LogId> changedLogs = ConcurrentHashMap.newKeySet();
  private final Runnable hostChanged;
  private @Nullable Controller controller;
  private @Nullable Replayer replayer;

  /** Nothing happens before {@link #start}. After a fault, the owner must close the core. */
  public Core(Settings settings, LogHost host, InstantSource clock, Consumer<Throwable> onFault) {
    this.settings = settings;
    this.host = host;
    this.clock = clock;
    thread = new CoreThread("core", settings.nodeId(), onFault);
    waits = new Waits(thread);
    image = new LocalImage(settings, waits);
    Policies policies = new Policies(host, image);
    chronicle = new Chronicle(settings.nodeId(), thread, image);
    reconciler = new Reconciler(thread, host, image, policies, chronicle);
    snapshots = new Snapshots(settings.get(NodeSettings.METADATA_BYTES_BETWEEN_SNAPSHOTS));
    balancer = new Balancer(thread, host, image);
    outages = new Outages(image, settings.hostConfig());
    visibility = new Visibility(thread, host, waits, image);
    Registration self = registrationOf(host.self(), settings);
    int memberCount = settings.hostConfig().founders().size();
    Proposer proposer = new Proposer(thread, host, waits, image, memberCount);
    registrar = new Registrar(thread, image, proposer, visibility, self, policies::trustImage);
    changes = new Changes(thread, image, proposer, visibility);
    cluster = new CoreCluster(self, host, image, changes);
    hostChanged = thread.coalescing(this::noticeHostChanges);
  }

  public Cluster cluster() {
    return cluster;
  }

  /** Joins the metadata group, and runs the task on the core thread once a front can serve. */
  public void start(Runnable whenReady) {
    openMetadata((identity, log) -> join(identity, log, whenReady));
  }

  /** The host saw a log's {@link Leadership} change. */
  public void leadershipChanged(LogId id, Leadership leadership) {
    thread.execute(() -> chronicle.leadershipChanged(id, leadership));
    changedLogs.add(id);
    hostChanged.run();
  }

  /** The host saw a node come or go. */
  public void reachabilityChanged() {
    hostChanged.run();
  }

  /** The host has repaired a replica, or let it skip ahead. */
  public void restored(LogId id, Restoration how) {
    thread.execute(() -> chronicle.add(News.of(id, how)));
  }

  /** The host cannot repair a replica, so an operator has to hear which one, and what to do. */
  public void beyondRepair(LogId id, String reason) {
    thread.execute(() -> outages.report(id, reason));
  }

  /** The host has lost a directory. If the metadata was in it, another one takes it in. */
  public void directoryFailed(Path directory, Set<LogId> replicas) {
    thread.execute(() -> outages.reportDirectory(directory, replicas));
    if (replicas.contains(MetadataImage.LOG_ID)) {
      openMetadata((identity, log) -> use(log));
    }
  }

  /** Answers a call from a node. A request that cannot be read fails the call, and nothing else. */
  public CompletableFuture<byte[]> called(byte[] request) {
    return CompletableFuture.supplyAsync(() -> CallCodec.decode(request), thread)
        .thenComposeAsync(this::answer, thread);
  }

  @Override
  public void close() {
    thread.close();
    changes.close();
    chronicle.publish();
  }

  private void openMetadata(BiConsumer<ClusterIdentity, ReplicatedLog> then) {
    thread.after(
        host.cluster(),
        identity ->
            thread.after(
                host.create(MetadataImage.LOG_ID, identity.founders()),
                log -> then.accept(identity, log)));
  }

  private void use(ReplicatedLog metadata) {
    metadata.setPolicy(snapshots.policy());
    if (controller != null && replayer != null) {
      controller.use(metadata);
      replayer.follow(metadata);
    }
  }

  private void join(ClusterIdentity identity, ReplicatedLog log, Runnable whenReady) {
    Decider decider =
        new Decider(
            identity.founders(),
            settings.get(NodeSettings.NUM_PARTITIONS),
            settings.defaultReplicationFactor(identity.founders().size()));
    controller =
        new Controller(thread, log, snapshots, image, decider, this::nodesFitForReplicas, clock);
    replayer = new Replayer(thread, log, snapshots, this::advance);
    // Some may be of topics that were deleted while this node was down.
    host.logIds().forEach(reconciler::consider);
    use(log);
    thread.after(
        registrar.register(settings.hostConfig().electionTimeout()), ready -> whenReady.run());
  }

  /** Until a node has registered a new directory, it would take a new replica for a lost one. */
  private Set<Integer> nodesFitForReplicas() {
    return host.reachableMembers().stream()
        .filter(
            member -> {
              Registration registered = image.get().node(member.nodeId());
              return registered == null || registered.member().equals(member);
            })
        .map(Member::nodeId)
        .collect(Collectors.toSet());
  }

  private void advance(Advance advance) {
    image.publish(advance.to());
    reconciler.follow(advance);
    outages.reportWaiting();
    advance.changedTopics().stream()
        .flatMap(id -> Stream.ofNullable(advance.to().topic(id)))
        .flatMap(topic -> topic.partitions().stream())
        .forEach(partition -> balancer.consider(partition.logId()));
  }

  private void noticeHostChanges() {
    for (LogId id : List.copyOf(changedLogs)) {
      changedLogs.remove(id);
      reconciler.consider(id);
      balancer.consider(id);
    }
    waits.recheck();
  }

  private CompletableFuture<byte[]> answer(Call call) {
    if (call instanceof Call.CatchUp change) {
      return visibility.here(change).thenApply(caughtUp -> new byte[0]);
    }
    return controller == null
        ? CompletableFuture.completedFuture(ReplyCodec.encode(Reply.UNDECIDED))
        : controller.decide((Call.Proposal) call).thenApply(ReplyCodec::encode);
  }

  private static Registration registrationOf(Member self, Settings settings) {
    Map<String, Endpoint> listeners = new HashMap<>();
    settings.listeners().forEach(it -> listeners.put(it.name(), endpointOf(it)));
    settings
        .grpcListeners()
        .forEach(it -> listeners.put(Registration.grpcKey(it.name()), endpointOf(it)));
    return new Registration(self, listeners);
  }

  private static Endpoint endpointOf(Listener listener) {
    return new Endpoint(listener.advertisedHost(), listener.advertisedPort());
  }
}
