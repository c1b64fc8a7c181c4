package org.apache.ratis.server.impl;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.ratis.metrics.Timekeeper;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.util.IOUtils;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/**
 * One run of Ratis's election, as seen from the thread that Ratis starts for it. Each step that
 * changes the group goes to the owner's thread, and is dropped there if the election has ended in
 * the meantime. So a slow election never wins a term that a later one began.
 */
final class InlineElection implements LeaderElection.ServerInterface {
  /** Longer than any driver takes to answer or fail, so that one run is always one round. */
  private static final TimeDuration WAIT_FOR_VOTES = TimeDuration.ONE_DAY;

  private interface Step {
    void run() throws IOException;
  }

  private final RaftServerImpl server;
  private final Executor owner;
  private final Thread ownerThread = Thread.currentThread();
  private final InlineDivision.Driver driver;
  private final TermIndex lastEntry;
  private @Nullable LeaderElection election;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  InlineElection(RaftServerImpl server, Executor owner, InlineDivision.Driver driver) {
    this.server = server;
    this.owner = owner;
    this.driver = driver;
    // It holds throughout: whatever changes a candidate's log also ends its election.
    this.lastEntry =
        Objects.requireNonNullElse(server.getState().getLastEntry(), TermIndex.PROTO_DEFAULT);
  }

  void start(boolean skipPreVote) {
    election = LeaderElection.newInstance(this, skipPreVote);
    election.start();
  }

  void end() {
    requireNonNull(election).shutdown();
    ended.complete(null);
  }

  @Override
  public LeaderElection.ConfAndTerm initElection(LeaderElection.Phase phase) throws IOException {
    if (Thread.currentThread().equals(ownerThread)) {
      return server.getState().initElection(phase);
    }
    CompletableFuture<LeaderElection.ConfAndTerm> begun = new CompletableFuture<>();
    onOwner(() -> begun.complete(server.getState().initElection(phase)));
    return waitFor(begun);
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    return waitFor(driver.requestVote(request));
  }

  @Override
  public void changeToLeader() {
    onOwner(server::changeToLeader);
    ended.join();
  }

  @Override
  public void rejected(long term, LeaderElection.ResultAndTerm result) {
    giveUp(term);
  }

  /**
   * Ratis would close a group that its peers do not count as a member. That is the owner's call.
   */
  @Override
  public void shutdown() {
    giveUp(0);
  }

  /** However the thread ends, the group does not stay a candidate. */
  @Override
  public void onNewLeaderElectionCompletion() {
    if (isAlive()) {
      giveUp(0);
    }
  }

  /**
   * With a commit, Ratis ignores the votes of empty logs, in case they were wiped. Here a wiped
   * replica withholds its vote itself, and an honest empty one may be needed for a majority.
   */
  @Override
  public long getLastCommittedIndex() {
    return RaftLog.INVALID_LOG_INDEX;
  }

  @Override
  public TermIndex getLastEntry() {
    return lastEntry;
  }

  @Override
  public RaftGroupMemberId getMemberId() {
    return server.getMemberId();
  }

  @Override
  public boolean isAlive() {
    return !ended.isDone();
  }

  @Override
  public boolean isCandidate() {
    return isAlive();
  }

  @Override
  public long getCurrentTerm() {
    return server.getState().getCurrentTerm();
  }

  @Override
  public boolean isPreVoteEnabled() {
    return true;
  }

  @Override
  public Timekeeper getLeaderElectionTimer() {
    return server.getLeaderElectionMetrics().getLeaderElectionTimer();
  }

  @Override
  public TimeDuration getRandomElectionTimeout() {
    return WAIT_FOR_VOTES;
  }

  @Override
  public ThreadGroup getThreadGroup() {
    return server.getThreadGroup();
  }

  private void giveUp(long term) {
    onOwner(() -> server.changeToFollowerAndPersistMetadata(term, false, "the election is lost"));
    ended.join();
  }

  private void onOwner(Step step) {
    owner.execute(
        () -> {
          try {
            if (isAlive()) {
              step.run();
              driver.electionMoved();
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** Waits for a result, but no longer than the election lasts. */
  private <T> T waitFor(CompletableFuture<T> result) throws IOException {
    ended.thenRun(() -> result.completeExceptionally(new IOException("the election has ended")));
    return IOUtils.getFromFuture(result, () -> "an election");
  }
}
