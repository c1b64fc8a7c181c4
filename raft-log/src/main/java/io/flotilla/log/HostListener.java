package io.flotilla.log;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** How a host calls its owner. Calls come on the host's own threads, and must not block. */
public interface HostListener {
  /** A log's leader or in-sync replicas changed. The log need not have a replica on this node. */
  default void leadershipChanged(LogId id, Leadership leadership) {}

  /** A node became reachable or unreachable. */
  default void reachabilityChanged(int nodeId, boolean reachable) {}

  /** A replica has been repaired, or has skipped ahead. */
  default void restored(LogId id, Restoration how) {}

  /**
   * A replica is damaged or lost, and too few of the others are sound to repair it. It stays
   * offline, and keeps trying. Called once for each such time.
   *
   * @param reason a phrase that says what is wrong
   */
  default void beyondRepair(LogId id, String reason) {}

  /**
   * A data directory has failed, and the node goes on with the others. Its replicas are closed.
   * Creating a vital one again gives it a new home.
   */
  default void directoryFailed(Path directory, Set<LogId> replicas) {}

  /** Answers another node's call. A failed future reaches the caller as UNREACHABLE. */
  default CompletableFuture<byte[]> called(int fromNodeId, byte[] request) {
    return CompletableFuture.failedFuture(new UnsupportedOperationException("it takes no calls"));
  }

  /**
   * The last directory failed, or an invariant broke. The host has left the cluster and refuses all
   * work; its owner should close it and stop loudly. Called at most once.
   */
  void failed(Throwable cause);
}
