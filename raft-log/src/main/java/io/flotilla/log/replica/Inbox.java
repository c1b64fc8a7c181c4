package io.flotilla.log.replica;

import io.flotilla.log.consensus.Consensus;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.message.Message;
import io.flotilla.log.store.Storage;
import io.flotilla.log.store.StoredLog;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A follower's side of an append: whether it can take one at all, and when it may answer. */
final class Inbox {
  /** What it takes to answer an append, whose entries may be released by then. */
  private record Receipt(Peer from, long id, int payloadBytes, Message.Outcome outcome) {}

  private final Storage storage;
  private final StoredLog log;
  private final Consensus consensus;
  private final Duration stallLimit;
  private final Refill refill;
  private final Rebasing rebasing;
  private final LongConsumer whenCommittedIsSynced;
  private final Queue<Receipt> awaitingSync = new ArrayDeque<>(2);

  Inbox(
      Replica replica,
      Consensus consensus,
      Refill refill,
      Duration stallLimit,
      LongConsumer whenCommittedIsSynced) {
    this.stallLimit = stallLimit;
    this.storage = replica.storage();
    this.log = replica.log();
    this.consensus = consensus;
    this.refill = refill;
    this.rebasing = replica.rebasing();
    this.whenCommittedIsSynced = whenCommittedIsSynced;
  }

  /** Why Raft must not see an append, or null if it may. */
  Message.@Nullable Outcome refusalOf(Message.Append append) {
    if (!refill.mayFollow() || !log.health().isReadable() || !rebasing.isSynced()) {
      return Message.Outcome.ABSENT;
    }
    if (append.term() < consensus.term()
        || append.entries().stream().noneMatch(Inbox::holdsRecords)) {
      return null;
    }
    if (storage.isFullFor(log) && !isInherited(append) && !append.precedesOrder()) {
      return Message.Outcome.DISK_FULL;
    }
    return storage.hasRoomToFollow(log) && !storage.isStalled(stallLimit)
        ? null
        : Message.Outcome.BUSY;
  }

  /**
   * A new leader serves no read until it has committed these, so they may use the disk's reserve.
   */
  private static boolean isInherited(Message.Append append) {
    return append.commitIndex() <= append.previousIndex()
        && append.entries().stream()
            .filter(Inbox::holdsRecords)
            .allMatch(entry -> entry.term() < append.term());
  }

  private static boolean holdsRecords(Entry entry) {
    return entry.kind() == Entry.Kind.RECORDS;
  }

  void answer(Peer from, Message.Append append, Message.Outcome outcome) {
    Receipt receipt = new Receipt(from, append.id(), append.payloadBytes(), outcome);
    if (outcome != Message.Outcome.MATCHED) {
      // What is committed here is in every later leader's log, so it is a safe place to go on from.
      send(receipt, consensus.commitIndex());
    } else if (append.entries().isEmpty()) {
      send(receipt, Math.min(append.previousIndex(), storage.syncedIndex(log)));
    } else {
      // A repeated entry waits too, since its first copy may not be synced yet.
      long lastIndex = append.lastIndex();
      long committed = Math.min(append.commitIndex(), lastIndex);
      awaitingSync.add(receipt);
      storage.afterSync(
          () -> {
            if (awaitingSync.remove(receipt)) {
              whenCommittedIsSynced.accept(committed);
              send(receipt, lastIndex);
            }
          });
    }
  }

  void refuseWaitingIfStalled() {
    if (!awaitingSync.isEmpty() && storage.isStalled(stallLimit)) {
      refuseWaiting(Message.Outcome.BUSY);
    }
  }

  /**
   * Answers the appends that wait for a sync which may never come. They hold the leader's window
   * for this node, which the logs in other directories need too.
   */
  void refuseWaiting(Message.Outcome outcome) {
    for (Receipt it = awaitingSync.poll(); it != null; it = awaitingSync.poll()) {
      send(new Receipt(it.from, it.id, it.payloadBytes, outcome), -1);
    }
  }

  private void send(Receipt receipt, long syncedIndex) {
    Message reply =
        new Message.Appended(
            log.id(),
            receipt.id,
            receipt.payloadBytes,
            receipt.outcome,
            consensus.term(),
            syncedIndex,
            consensus.commitIndex());
    receipt.from.session().send(reply);
  }
}
