package io.flotilla.log.host;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.HostConfig;
import io.flotilla.log.HostListener;
import io.flotilla.log.HostStatistics;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogException;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.ReplicaStatus;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.StartException;
import io.flotilla.log.disk.FileErrors;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.peer.Formation;
import io.flotilla.log.peer.Transport;
import io.flotilla.log.replica.Replicas;
import io.flotilla.log.store.Homes;
import io.flotilla.log.store.NodeIdentity;
import io.flotilla.log.store.Storage;
import io.flotilla.log.store.Volumes;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds a host's parts in order, and takes them down in reverse. */
final class RunningHost implements LogHost {
  private static final Logger LOG = LoggerFactory.getLogger(RunningHost.class);
  private static final int READER_THREADS = 4;

  private final HostListener listener;
  private final HostLoop loop;
  private final Volumes volumes;
  private final Homes homes;
  private final NodeIdentity identity;
  private final ThreadPoolExecutor readers =
      new ThreadPoolExecutor(
          READER_THREADS,
          READER_THREADS,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          new DefaultThreadFactory("flotilla-reader", true));
  private final Replicas replicas;
  private final Transport transport;
  private final CompletableFuture<ClusterIdentity> cluster = new CompletableFuture<>();
  private final CompletableFuture<Throwable> fault;
  private final AtomicBoolean closed = new AtomicBoolean();

  private RunningHost(
      HostConfig config,
      Platform platform,
      HostListener listener,
      HostLoop loop,
      Volumes volumes,
      CompletableFuture<Throwable> fault) {
    this.listener = listener;
    this.loop = loop;
    this.volumes = volumes;
    this.identity = volumes.identity();
    this.fault = fault;
    this.homes = new Homes(volumes, loop);
    this.replicas =
        new Replicas(
            config, platform.clock(), platform.records(), loop, volumes, homes, readers, listener);
    Formation formation =
        new Formation(
            identity.self(),
            config.founderIds(),
            identity.cluster(),
            identity.successors(),
            this::remember);
    this.transport = new Transport(config, loop, formation, replicas);
    readers.allowCoreThreadTimeOut(true);
  }

  static RunningHost open(HostConfig config, Platform platform, HostListener listener) {
    CompletableFuture<Throwable> fault = new CompletableFuture<>();
    HostLoop loop = new HostLoop(fault::complete);
    RunningHost host = null;
    try {
      Volumes volumes = new Volumes(config, platform.disk(), platform.clock(), loop, loop::fail);
      host = new RunningHost(config, platform, listener, loop, volumes, fault);
      host.start();
      return host;
    } catch (RuntimeException e) {
      if (host != null) {
        host.close();
      } else {
        loop.shutDown();
      }
      throw e instanceof StartException clear
          ? clear
          : new StartException(
              "The data in "
                  + config.directories()
                  + " cannot be used: "
                  + FileErrors.describe(e)
                  + ".",
              e);
    }
  }

  private void start() {
    transport.bind();
    identity.save();
    homes.deleteOutdated();
    fault.thenAccept(this::failed);
    CompletableFuture<Void> started =
        loop.submit(
            done -> {
              loop.atTurnEnd(this::endTurn);
              replicas.start();
              transport.start();
              identity.cluster().ifPresent(cluster::complete);
              done.complete(null);
            });
    CompletableFuture.anyOf(started, fault).join();
  }

  /** Followers get their entries first, so that their syncs overlap with this node's. */
  private void endTurn() {
    replicas.takeTurns();
    transport.flush();
    volumes.write();
  }

  private void remember(ClusterIdentity formed, List<Member> successors) {
    identity.remember(formed, successors);
    if (cluster.complete(formed)) {
      LOG.info(
          "This node is in the cluster {}, of the nodes {}",
          formed.clusterId(),
          formed.founderIds());
    }
  }

  private void failed(Throwable cause) {
    try {
      leave();
    } finally {
      listener.failed(cause);
      cluster.completeExceptionally(cause);
    }
  }

  private void leave() {
    transport.close();
    replicas.close();
  }

  @Override
  public Member self() {
    return identity.self();
  }

  @Override
  public CompletableFuture<ClusterIdentity> cluster() {
    return cluster.copy();
  }

  @Override
  public CompletableFuture<ReplicatedLog> create(LogId id, List<Member> members) {
    List<Integer> nodeIds = members.stream().map(Member::nodeId).toList();
    if (!nodeIds.contains(self().nodeId()) || Set.copyOf(nodeIds).size() < nodeIds.size()) {
      throw new IllegalArgumentException(
          nodeIds + " must name node " + self().nodeId() + ", and no node twice");
    }
    boolean existedBefore = !members.contains(self());
    return loop.submit(
        result -> {
          try {
            result.complete(replicas.create(id, nodeIds, existedBefore));
          } catch (LogException offline) {
            result.completeExceptionally(offline);
          }
        });
  }

  @Override
  public CompletableFuture<Void> delete(LogId id) {
    return loop.submit(result -> replicas.delete(id).thenAccept(result::complete));
  }

  @Override
  public @Nullable ReplicatedLog log(LogId id) {
    return replicas.find(id);
  }

  @Override
  public Set<LogId> logIds() {
    return replicas.ids();
  }

  @Override
  public List<DirectoryStatus> directories() {
    return replicas.directories();
  }

  @Override
  public HostStatistics statistics() {
    return replicas.statistics();
  }

  @Override
  public CompletableFuture<Map<LogId, ReplicaStatus>> replicaStatuses() {
    return loop.submit(result -> result.complete(replicas.statuses()));
  }

  @Override
  public List<Path> stalledDirectories(Duration limit) {
    return volumes.online().stream().filter(it -> it.isStalled(limit)).map(Storage::path).toList();
  }

  @Override
  public boolean isLoopStalled(Duration limit) {
    return loop.isStalled(limit);
  }

  @Override
  public Leadership leadership(LogId id) {
    return replicas.leadership(id);
  }

  @Override
  public Set<Member> reachableMembers() {
    return Stream.concat(Stream.of(self()), replicas.peers())
        .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  public CompletableFuture<byte[]> call(int nodeId, byte[] request, Duration timeout) {
    if (request.length > ReplicatedLog.MAX_BATCH_BYTES) {
      throw new IllegalArgumentException("a call cannot have " + request.length + " bytes");
    }
    return loop.submit(result -> replicas.call(nodeId, request, timeout, result));
  }

  @Override
  public CompletableFuture<Void> retire(Duration timeout) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    loop.execute(() -> replicas.retire(timeout, done), () -> done.complete(null));
    fault.thenRun(() -> done.complete(null));
    return done;
  }

  @Override
  public EventLoop eventLoop() {
    return loop.netty();
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    boolean orderly =
        loop.stop(
            () -> {
              leave();
              volumes.write();
            });
    transport.shutDown();
    loop.shutDown();
    readers.shutdown();
    replicas.shutDown();
    cluster.completeExceptionally(HostLoop.stoppedException());
    volumes.close(orderly);
  }
}
