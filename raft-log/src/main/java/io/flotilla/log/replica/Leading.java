package io.flotilla.log.replica;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogException;
import io.flotilla.log.consensus.Consensus;
import io.flotilla.log.message.Message;
import io.flotilla.log.store.StoredLog;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A replica's state for one term as the leader. It serves only once the term's first entry has
 * committed, since only then does it know all that earlier leaders acknowledged (Raft, section 8).
 */
final class Leading implements Role {
  /** A "latest" that waits for a majority to confirm the leadership (Raft thesis, section 6.4). */
  private record Confirmation(
      BooleanSupplier confirmed, long deadlineNanos, CompletableFuture<Long> result) {}

  private final Context context;
  private final Replica replica;
  private final StoredLog log;
  private final int epoch;
  private final Followers followers;
  private final PendingAcks acks;
  private final Keeper keeper;
  private final Intake intake;
  private final Queue<Confirmation> confirmations = new ArrayDeque<>();
  private @Nullable HandOver handOver;
  private boolean serving;
  private List<Integer> inSync = List.of();
  private long lastIndexAwaitingSync = -1;

  Leading(Context context, Replica replica, Consensus consensus) {
    this.context = context;
    this.replica = replica;
    this.log = replica.log();
    this.epoch = Math.toIntExact(consensus.term());
    this.followers = new Followers(context, replica, consensus);
    this.acks = new PendingAcks(replica.storage());
    this.keeper = new Keeper(context, replica, epoch, followers, acks);
    this.intake =
        new Intake(
            replica.storage(), log, epoch, acks, followers, keeper, this::confirmLatestOffset);
  }

  int epoch() {
    return epoch;
  }

  boolean isServing() {
    return serving;
  }

  List<Integer> inSync() {
    return inSync;
  }

  Map<Integer, Long> followerLag() {
    return followers.lagBehind(log.lastIndex());
  }

  void append(Request request) {
    intake.add(request);
    context.agenda().soon(replica);
  }

  void check(Keeper.Check check) {
    keeper.check(check);
    context.agenda().soon(replica);
  }

  void deleteBefore(long offset, Duration timeout, CompletableFuture<Long> result) {
    keeper.deleteBefore(offset, timeout, result);
    context.agenda().soon(replica);
  }

  void confirmLatestOffset(CompletableFuture<Long> result) {
    long deadlineNanos = System.nanoTime() + context.config().electionTimeout().toNanos();
    confirmations.add(new Confirmation(followers.askToConfirm(), deadlineNanos, result));
    context.agenda().soon(replica);
  }

  /** Returns false if the node is not an in-sync follower, or another hand-over is under way. */
  boolean startHandOver(int nodeId) {
    Feed target = followers.of(nodeId);
    if (target == null || !inSync.contains(nodeId) || handOver != null) {
      return false;
    }
    handOver =
        new HandOver(
            log, target, System.nanoTime() + context.config().electionTimeout().toNanos() / 2);
    context.agenda().soon(replica);
    return true;
  }

  void onAppended(Peer from, Message.Appended reply) {
    followers.onAppended(from, reply);
  }

  void onWithdraw(Peer from) {
    followers.forget(from.nodeId());
  }

  /** Takes stock after the commit index has been brought up to date, and does all that is due. */
  void takeTurn() {
    long now = System.nanoTime();
    followers.followSessions();
    publish(followers.inSync(now));
    if (handOver != null && !handOver.proceed(acks.isEmpty(), now)) {
      handOver = null;
      replica.handle().handOverFailed();
    }
    if (handOver == null) {
      keeper.act();
      intake.pack(inSync.size(), now);
    }
    if (lastIndexAwaitingSync < log.lastIndex()) {
      lastIndexAwaitingSync = log.lastIndex();
      replica.storage().afterSync(() -> context.agenda().soon(replica));
    }
    boolean feeding = followers.pump(now);
    acks.release(log.storedIndex(), followers::syncedCopies, inSync.size(), now);
    answerConfirmations(now);
    if (!intake.isEmpty()) {
      context.agenda().whenRoom(replica);
    }
    if (feeding
        || handOver != null
        || log.storedIndex() < log.lastIndex()
        || !intake.isEmpty()
        || !acks.isEmpty()
        || !confirmations.isEmpty()) {
      context.agenda().later(replica);
    }
  }

  private void publish(List<Integer> nowInSync) {
    if (!serving && log.termAt(log.storedIndex()) == epoch) {
      serving = true;
      replica.handle().setServingEpoch(epoch);
    }
    if (serving && !nowInSync.equals(inSync)) {
      context.tally().inSyncChanged(inSync, nowInSync);
      inSync = nowInSync;
      context.leaderships().announce(log.id(), new Leadership(epoch, context.self(), inSync));
    }
  }

  private void answerConfirmations(long nowNanos) {
    for (Confirmation next = confirmations.peek(); next != null; next = confirmations.peek()) {
      if (next.confirmed.getAsBoolean()) {
        confirmations.remove().result.complete(log.segments().endOffset());
      } else if (nowNanos - next.deadlineNanos > 0) {
        confirmations.remove().result.completeExceptionally(notLeader());
      } else {
        return;
      }
    }
  }

  /** Ends the term: tells the other nodes, and fails all that waits. */
  void end(Leadership farewell) {
    serving = false;
    followers.end();
    context.leaderships().announce(log.id(), farewell);
    replica.handle().setServingEpoch(-1);
    LogException refusal = notLeader();
    acks.failAll(refusal);
    intake.refuseAll(refusal);
    keeper.refuseAll(refusal);
    confirmations.forEach(confirmation -> confirmation.result.completeExceptionally(refusal));
  }

  static LogException notLeader() {
    return new LogException(LogException.Reason.NOT_LEADER, "This node does not lead the log.");
  }
}
