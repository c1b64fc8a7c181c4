package io.flotilla.node.grpc.service;

import io.flotilla.node.grpc.call.Refusal;
import io.flotilla.v1.GroupsProto.CommitOffsetsRequest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Refuses a commit that its committer has since followed with another. The coordinator's node keeps
 * this in memory only, since a stray copy lives for seconds. Safe to use from any thread.
 */
final class CommitOrder {
  /** Past this many, the one that has been quiet the longest is forgotten. */
  private static final int MAX_COMMITTERS = 100_000;

  private final Map<Long, Long> newest = new LinkedHashMap<>();

  /** Starts the commit under the lock, so that commits reach the coordinator in this order. */
  synchronized <T> T inTurn(CommitOffsetsRequest request, Supplier<T> commit) {
    long committer = request.getCommitter();
    if (committer != 0) {
      if (request.getSequence() < newest.getOrDefault(committer, Long.MIN_VALUE)) {
        throw Refusal.invalid("The committer has made a later commit than this one.");
      }
      newest.remove(committer);
      newest.put(committer, request.getSequence());
      if (newest.size() > MAX_COMMITTERS) {
        newest.remove(newest.keySet().iterator().next());
      }
    }
    return commit.get();
  }
}
