package io.flotilla.log.host;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.HostConfig;
import io.flotilla.log.HostListener;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.ReplicatedLog;
import io.flotilla.log.StartException;
import io.flotilla.log.disk.Disk;
import io.flotilla.log.loop.HostLoop;
import io.flotilla.log.peer.Formation;
import io.flotilla.log.peer.Transport;
import io.flotilla.log.replica.Replicas;
import io.flotilla.log.store.DataDirectory;
import io.flotilla.log.store.Storage;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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
  private final DataDirectory directory;
  private final Storage storage;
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

  /** Set by the storage's own threads too, whose faults a stopped loop would not hear of. */
  private final AtomicBoolean storageFailed;

  private RunningHost(
      HostConfig config,
      HostListener listener,
      HostLoop loop,
      DataDirectory directory,
      Storage storage,
      CompletableFuture<Throwable> fault,
      AtomicBoolean storageFailed) {
    this.listener = listener;
    this.loop = loop;
    this.directory = directory;
    this.storage = storage;
    this.fault = fault;
    this.storageFailed = storageFailed;
    this.replicas = new Replicas(config, loop, storage, readers, listener);
    Formation formation =
        new Formation(
            directory.self(),
            config.founderIds(),
            directory.cluster(),
            directory.successors(),
            this::remember);
    this.transport = new Transport(config, loop, formation, replicas);
    readers.allowCoreThreadTimeOut(true);
  }

  static RunningHost open(HostConfig config, Disk disk, HostListener listener) {
    CompletableFuture<Throwable> fault = new CompletableFuture<>();
    AtomicBoolean storageFailed = new AtomicBoolean();
    HostLoop loop = new HostLoop(fault::complete);
    DataDirectory directory = null;
    RunningHost host = null;
    try {
      directory = DataDirectory.open(config, disk);
      Storage storage =
          Storage.open(
              config,
              disk,
              directory,
              loop,
              cause -> {
                storageFailed.set(true);
                loop.fail(cause);
              });
      host = new RunningHost(config, listener, loop, directory, storage, fault, storageFailed);
      host.start();
      return host;
    } catch (IOException | RuntimeException e) {
      if (host != null) {
        host.close();
      } else {
        loop.shutDown();
        release(directory);
      }
      throw e instanceof StartException clear
          ? clear
          : new StartException(
              "The data directory "
                  + config.directories().get(0)
                  + " cannot be used: "
                  + describe(e)
                  + ".",
              e);
    }
  }

  /** The JDK's file exceptions often have only a path for a message. */
  private static String describe(Exception e) {
    if (e instanceof FileAlreadyExistsException) {
      return e.getMessage() + " is a file, not a directory";
    } else if (e instanceof AccessDeniedException) {
      return "permission is denied for " + e.getMessage();
    } else if (e instanceof NoSuchFileException) {
      return e.getMessage() + " cannot be created";
    }
    return Objects.requireNonNullElse(e.getMessage(), e.toString());
  }

  private void start() throws IOException {
    transport.bind();
    directory.save();
    fault.thenAccept(this::failed);
    CompletableFuture<Void> started =
        loop.submit(
            done -> {
              loop.atTurnEnd(this::endTurn);
              replicas.start();
              transport.start();
              directory.cluster().ifPresent(cluster::complete);
              done.complete(null);
            });
    CompletableFuture.anyOf(started, fault).join();
  }

  /** Followers get their entries first, so that their syncs overlap with this node's. */
  private void endTurn() {
    replicas.takeTurns();
    transport.flush();
    storage.write();
  }

  private void remember(ClusterIdentity identity, List<Member> successors) {
    try {
      directory.remember(identity, successors);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (cluster.complete(identity)) {
      LOG.info(
          "This node is in the cluster {}, of the nodes {}",
          identity.clusterId(),
          identity.founderIds());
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
    return directory.self();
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
    return loop.submit(result -> result.complete(replicas.create(id, nodeIds, existedBefore)));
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
    throw new UnsupportedOperationException();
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
              storage.write();
            });
    transport.shutDown();
    loop.shutDown();
    readers.shutdown();
    replicas.shutDown();
    cluster.completeExceptionally(HostLoop.stoppedException());
    try {
      storage.close(() -> orderly && !storageFailed.get());
    } catch (IOException e) {
      LOG.warn(
          "The last checkpoint failed, so the next start replays the journal: {}", e.toString());
    }
    release(directory);
  }

  private static void release(@Nullable DataDirectory directory) {
    try {
      if (directory != null) {
        directory.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
