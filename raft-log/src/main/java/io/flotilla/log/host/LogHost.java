package io.flotilla.log.host;

import io.flotilla.log.ClusterIdentity;
import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.HostConfig;
import io.flotilla.log.HostListener;
import io.flotilla.log.HostStatistics;
import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.ReplicaStatus;
import io.flotilla.log.ReplicatedLog;
import io.netty.channel.EventLoop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Many replicated logs on one node. Safe to use from any thread; only {@link #open} and {@link
 * #close} block. Futures may complete on the {@link #eventLoop}.
 */
public interface LogHost extends AutoCloseable {
  /**
   * Locks and recovers the data directories, reopens their replicas, and starts to look for the
   * peers. The listener may be called before this returns.
   *
   * @throws StartException if no directory can be used, or the port cannot
   */
  static LogHost open(HostConfig config, Platform platform, HostListener listener) {
    return RunningHost.open(config, platform, listener);
  }

  Member self();

  /**
   * Completes once the cluster has formed: at once on a restart, the first time when every founder
   * is up, and for an emptied directory when any member is. If the peers turn out to be of another
   * cluster, or to have seen this directory replaced, {@link HostListener#failed} gets a {@code
   * StartException}.
   */
  CompletableFuture<ClusterIdentity> cluster();

  /**
   * Creates this node's replica of a log, unless it exists. Every member must be given the same
   * list. The first one that is up becomes the leader. The replica is reopened at every start.
   *
   * <p>If the list names this node with another directory than {@link #self}, the replica replaces
   * one that was lost. It is refilled from the others, and until then has only a limited vote.
   *
   * <p>It fails with DIRECTORY_OFFLINE if the replica is, or may be, in a directory that has
   * failed. A vital log is then created anew in another one, and refilled.
   */
  CompletableFuture<ReplicatedLog> create(LogId id, List<Member> members);

  /** Deletes this node's replica, if it has one, and forgets who leads the log. */
  CompletableFuture<Void> delete(LogId id);

  /** This node's replica of a log, if it has one. */
  @Nullable ReplicatedLog log(LogId id);

  /** The logs that have a replica on this node. */
  Set<LogId> logIds();

  /** The data directories, in the order of the settings. It may wait for the disks. */
  List<DirectoryStatus> directories();

  /**
   * The data directories in which one sync of the journal has been under way for over the limit.
   */
  List<Path> stalledDirectories(Duration limit);

  /** The host's counters. */
  HostStatistics statistics();

  /** How each replica stands, as the {@link #eventLoop} finds it. */
  CompletableFuture<Map<LogId, ReplicaStatus>> replicaStatuses();

  /** Whether the {@link #eventLoop} has kept a task waiting for over the limit. */
  boolean isLoopStalled(Duration limit);

  /** Who leads any log of the cluster. A leader that this node cannot reach counts as none. */
  Leadership leadership(LogId id);

  /** The nodes that answered within the election timeout, and this one. */
  Set<Member> reachableMembers();

  /** The node ids of the {@link #reachableMembers}. */
  default Set<Integer> reachableNodes() {
    return reachableMembers().stream().map(Member::nodeId).collect(Collectors.toUnmodifiableSet());
  }

  /**
   * Sends a request of up to {@link ReplicatedLog#MAX_BATCH_BYTES} to a node's {@link
   * HostListener#called}, this node's too. Fails with UNREACHABLE, also if the answer is larger
   * than that, or TIMED_OUT.
   */
  CompletableFuture<byte[]> call(int nodeId, byte[] request, Duration timeout);

  /**
   * Prepares to stop: hands each log that this node leads to an in-sync follower, where there is
   * one, and takes no leadership from now on. Completes when that is done or the time is up.
   */
  CompletableFuture<Void> retire(Duration timeout);

  /**
   * The NIO loop that owns the logs. A server that runs its connections on it saves two hand-offs
   * between threads for each append. Nothing that runs on it may block.
   */
  EventLoop eventLoop();

  /** Takes a checkpoint, and releases the directory, the port and the threads. */
  @Override
  void close();
}
