package org.apache.ratis.server.impl;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.raftlog.LogProtoUtils;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.StorageImplUtils;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.common.util.concurrent.MoreExecutors;
import org.apache.ratis.util.SizeInBytes;

/**
 * A Ratis group whose state changes only on its owner's thread, and only when called. Ratis decides
 * votes, log matching and commitment. The owner decides when to campaign, moves the messages, and
 * applies what is committed. No call blocks.
 */
public final class InlineDivision extends RaftServerImpl {
  /** What an election, which Ratis runs on a thread of its own, needs from the owner. */
  public interface Driver {
    /** Sends the request once this replica's own vote is synced. Called on any thread. */
    CompletableFuture<RequestVoteReplyProto> requestVote(RequestVoteRequestProto request);

    /** The election changed the term or the role. Called on the owner's thread. */
    void electionMoved();
  }

  private static final ExecutorService SAME_THREAD = MoreExecutors.newDirectExecutorService();

  @SuppressWarnings("removal")
  InlineDivision(RaftGroup group, RaftServerProxy proxy, Executor owner, Driver driver)
      throws IOException {
    super(group, new BaseStateMachine(), proxy, RaftStorage.StartupOption.RECOVER);
    Internals.setRoles(this, new InlineRoles(proxy.getId(), owner, driver));
    // Before Java 19 a parent holds on to its thread groups, and this one would stay empty.
    super.getThreadGroup().destroy();
  }

  void start(RaftLog log, File unusedDirectory) throws IOException {
    ServerState state = getState();
    Internals.setStorage(
        state,
        StorageImplUtils.newRaftStorage(
            unusedDirectory, SizeInBytes.ZERO, RaftStorage.StartupOption.RECOVER, null));
    Internals.setLog(state, log);
    Internals.setJmxAdapter(
        this,
        new RaftServerJmxAdapter(this) {
          @Override
          boolean registerMBean() {
            return false;
          }
        });
    Internals.setUpdater(
        state,
        new StateMachineUpdater(
            getStateMachine(),
            this,
            state,
            log.getSnapshotIndex(),
            getRaftServer().getProperties(),
            index -> {}) {
          @Override
          void start() {}

          @Override
          void notifyUpdater() {}

          @Override
          void stopAndJoin() {}
        });
    start();
  }

  @Override
  ExecutorService getServerExecutor() {
    return SAME_THREAD;
  }

  @Override
  public ThreadGroup getThreadGroup() {
    return Thread.currentThread().getThreadGroup();
  }

  /** The index of the membership entry in force, or -1 for the founding members. */
  public long membershipIndex() {
    return getRaftConf().getLogEntryIndex();
  }

  /** Puts a membership entry in force, in place of any at or after its index. */
  public void installMembership(LogEntryProto entry) {
    getState().truncate(entry.getIndex());
    getState().setRaftConf(LogProtoUtils.toRaftConfiguration(entry));
  }

  /**
   * Starts an election, with a pre-vote so that it cannot depose a leader that others still hear.
   */
  public void campaign() {
    changeToCandidate(false);
  }

  /** Becomes a follower, in the given term if that is higher than the current one. */
  public void stepDown(long term) throws IOException {
    changeToFollowerAndPersistMetadata(term, false, "the owner's decision");
  }

  /**
   * Steps down, and spends the vote of the resulting term on this replica, which does not stand.
   */
  public void abstain(long term) throws IOException {
    stepDown(term);
    getState().grantVote(getId());
    getState().persistMetadata();
  }

  /** Tells a leader how much of its log a follower has synced. */
  public void matched(RaftPeerId follower, long index) {
    leader().matched(follower, index);
  }

  /** Lets a leader commit what a majority has synced (Raft, section 5.4.2). */
  public void updateCommit() {
    leader().updateCommit.execute();
  }

  private InlineLeader leader() {
    return (InlineLeader) getRole().getLeaderStateNonNull();
  }
}
