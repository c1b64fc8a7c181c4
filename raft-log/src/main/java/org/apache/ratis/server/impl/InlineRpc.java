package org.apache.ratis.server.impl;

import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.server.leader.LogAppenderBase;
import org.apache.ratis.util.LifeCycle;

/**
 * The transport that Ratis insists on having. An inline group's owner moves its messages, so this
 * one takes note of peers and sends nothing. Ratis creates it by name.
 */
public final class InlineRpc implements RpcType, ServerFactory, RaftServerRpc {
  @Override
  public String name() {
    return InlineRpc.class.getName();
  }

  @Override
  public RpcFactory newFactory(Parameters parameters) {
    return this;
  }

  @Override
  public RpcType getRpcType() {
    return this;
  }

  @Override
  public RaftServerRpc newRaftServerRpc(RaftServer server) {
    return this;
  }

  @Override
  public LogAppender newLogAppender(
      RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
    return new IdleAppender(server, leader, follower);
  }

  @Override
  public void addRaftPeers(Collection<RaftPeer> peers) {}

  @Override
  public void start() {}

  @Override
  public void close() {}

  @Override
  public void handleException(RaftPeerId peer, Exception e, boolean reconnect) {}

  @Override
  public InetSocketAddress getInetSocketAddress() {
    throw unused();
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) {
    throw unused();
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) {
    throw unused();
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) {
    throw unused();
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(
      StartLeaderElectionRequestProto request) {
    throw unused();
  }

  private static IllegalStateException unused() {
    return new IllegalStateException("an inline group does not use Ratis's transport");
  }

  /** Holds a follower's match index for the leader's commit rule. It is never started. */
  private static final class IdleAppender extends LogAppenderBase {
    IdleAppender(RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
      super(server, leader, follower);
    }

    @Override
    public void run() {
      throw unused();
    }

    @Override
    public void notifyLogAppender() {}

    @Override
    public CompletableFuture<LifeCycle.State> stopAsync() {
      return CompletableFuture.completedFuture(LifeCycle.State.CLOSED);
    }

    @Override
    public long getCallId() {
      return 0;
    }

    @Override
    public Comparator<Long> getCallIdComparator() {
      return Comparator.naturalOrder();
    }
  }
}
