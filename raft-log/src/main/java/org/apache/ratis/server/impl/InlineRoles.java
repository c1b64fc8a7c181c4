package org.apache.ratis.server.impl;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.ratis.protocol.RaftPeerId;
import org.jspecify.annotations.Nullable;

/**
 * Ratis's changes of role, without a timer thread for each follower or an event thread for each
 * leader.
 */
final class InlineRoles extends RoleInfo {
  private final Executor owner;
  private final InlineDivision.Driver driver;
  private @Nullable InlineElection election;

  InlineRoles(RaftPeerId id, Executor owner, InlineDivision.Driver driver) {
    super(id);
    this.owner = owner;
    this.driver = driver;
  }

  @Override
  void startFollowerState(RaftServerImpl server, Object reason) {}

  @Override
  LeaderStateImpl updateLeaderState(RaftServerImpl server) {
    InlineLeader leader = new InlineLeader(server);
    Internals.setLeaderState(this, leader);
    return leader;
  }

  @Override
  void startLeaderElection(RaftServerImpl server, boolean force) {
    election = new InlineElection(server, owner, driver);
    election.start(force);
  }

  /** An election that has ended can change nothing, so nobody has to wait for its thread. */
  @Override
  CompletableFuture<Void> shutdownLeaderElection() {
    if (election != null) {
      election.end();
      election = null;
    }
    return CompletableFuture.completedFuture(null);
  }
}
