package org.apache.ratis.server.impl;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.leader.FollowerInfo;

/** Ratis's leader state without its event thread: the owner runs the commit rule itself. */
final class InlineLeader extends LeaderStateImpl {
  final StateUpdateEvent updateCommit = Internals.updateCommitEvent(this);
  private final Map<RaftPeerId, FollowerInfo> followers = new HashMap<>();

  InlineLeader(RaftServerImpl server) {
    super(server);
    getLogAppenders()
        .forEach(appender -> followers.put(appender.getFollowerId(), appender.getFollower()));
  }

  @Override
  void start() {
    Internals.appendStartupEntry(this);
  }

  /** The owner steps down as soon as it loses its majority, so a leader still has one. */
  @Override
  public boolean checkLeadership() {
    return isRunning();
  }

  void matched(RaftPeerId follower, long index) {
    requireNonNull(followers.get(follower), "not a follower of this group").updateMatchIndex(index);
  }
}
