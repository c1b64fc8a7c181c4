package io.flotilla.log.replica;

import io.flotilla.log.Restoration;
import io.flotilla.log.consensus.Consensus;
import io.flotilla.log.message.Message;
import io.flotilla.log.store.Base;
import io.flotilla.log.store.StoredLog;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Gives a replica another's base, when it needs entries that the other has deleted or compacted. A
 * base holds only what is committed, so any member's will do, in any term.
 */
final class Rebasing {

  private final Context context;
  private final Replica replica;
  private final StoredLog log;
  private final Consensus consensus;
  private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);
  private int unsyncedInstalls;
  private boolean followsItsLeader;

  Rebasing(Context context, Replica replica, Consensus consensus) {
    this.context = context;
    this.replica = replica;
    this.log = replica.log();
    this.consensus = consensus;
  }

  void onOffer(Peer from, Message.Offer offer) {
    if (offer.prefixIndex() >= log.segments().firstIndex()) {
      followsItsLeader = false;
      from(from.nodeId(), offer.prefixIndex());
    }
  }

  /** Starts a transfer, unless one is under way, and completes once that has ended in any way. */
  CompletableFuture<Void> from(int nodeId, long neededIndex) {
    if (running.isDone()) {
      running = context.repairs().run(replica, new Transfer(context, replica, nodeId, neededIndex));
    }
    return running;
  }

  /** Takes a base whose files are this replica's now, unless the log has moved on meanwhile. */
  void install(Base base) {
    if (replica.handle().isClosed()) {
      return;
    }
    replica.onTerm(base.lastTerm());
    long index = base.prefix().lastIndex();
    if (!consensus.isLeader() && log.has(base.lastEntry())) {
      // Storing may fail for lack of room, which the journal must not find out.
      replica.commitUpTo(index);
    }
    if (consensus.isLeader()
        || index < log.segments().firstIndex() - 1
        || (log.has(base.lastEntry()) && index > log.storedIndex())) {
      log.segments().drop(base.prefix().segments());
      return;
    }
    boolean wasDamaged = !log.health().isReadable();
    replica.storage().install(log, base);
    consensus.installed();
    context
        .tally()
        .restored(
            log.id(),
            wasDamaged && log.health().isReadable()
                ? Restoration.BASE_REPLACED
                : Restoration.BASE_TAKEN);
    unsyncedInstalls++;
    replica
        .storage()
        .afterSync(
            () -> {
              unsyncedInstalls--;
              replica.onRebased();
            });
  }

  /** Until then the replica must not tell a leader how far it has got. */
  boolean isSynced() {
    return unsyncedInstalls == 0;
  }

  /** A leader's entries fit this log, so it needs no base. */
  void matched() {
    followsItsLeader = true;
  }

  /** Deletes what transfers have left behind, once none is going to resume. */
  void tidy() {
    if (log.segments().hasIncoming()
        && running.isDone()
        && (followsItsLeader || consensus.isLeader())) {
      running =
          context
              .repairs()
              .run(
                  replica,
                  () -> {
                    log.segments().deleteIncoming();
                    return Optional.empty();
                  });
    }
  }
}
