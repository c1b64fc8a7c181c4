package io.flotilla.log.replica;

import io.flotilla.log.entry.Entry;
import io.flotilla.log.message.Message;
import io.flotilla.log.store.StoredLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a leader's log to one follower within one session. It asks once where the follower stands,
 * and then streams: from memory when the follower keeps up, and from the segments when it lags. One
 * that needs entries which are gone is offered the base, and fetches that by itself.
 */
final class Feed {

  private static final int BYTES_PER_APPEND = 1 << 20;
  private static final int WINDOW_BYTES = 8 << 20;
  private static final int WINDOW_APPENDS = 4096;
  private static final long FIRST_REST_MILLIS = 20;
  private static final long LONGEST_REST_MILLIS = 500;
  private static final Duration REST_AFTER_FAILED_READ = Duration.ofSeconds(1);

  /** Under load the commit index rides on the next entries, so a message of its own can wait. */
  private static final long COMMIT_NOTICE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private enum Mode {
    RESTING,
    PROBING,
    STREAMING,
    READING
  }

  private final Context context;
  private final Replica replica;
  private final StoredLog log;
  private final Peer peer;
  private final long term;
  private final long firstId;
  private final InSyncRule inSyncRule;
  private Mode mode = Mode.RESTING;
  private long restUntilNanos = System.nanoTime();
  private long restMillis = FIRST_REST_MILLIS;
  private long nextIndex;

  /** Refusals of earlier appends are old news: the feed has been rewound since. */
  private long rewoundAtId;

  private int unansweredAppends;
  private long unansweredBytes;
  private long lastSentNanos;
  private long acceptedId = -1;
  private long syncedIndex = -1;
  private long followerCommitIndex = -1;
  private boolean heartbeatWanted;
  private boolean inSync;
  private boolean diskFull;

  Feed(Context context, Replica replica, Peer peer, long term) {
    this.context = context;
    this.replica = replica;
    this.log = replica.log();
    this.peer = peer;
    this.term = term;
    this.firstId = peer.nextAppendId();
    this.inSyncRule = new InSyncRule(context.config().replicaLagTime());
  }

  Peer peer() {
    return peer;
  }

  long syncedIndex() {
    return syncedIndex;
  }

  /** Whether the follower has accepted this leader, and has not said otherwise since. */
  boolean isFollowing() {
    return acceptedId >= 0;
  }

  /** Whether the follower refused the last records for lack of room on its disk. */
  boolean isDiskFull() {
    return diskFull;
  }

  /** Asks the follower to accept this leader once more, and returns a test of whether it has. */
  BooleanSupplier askToConfirm() {
    heartbeatWanted = true;
    long fromId = peer.nextAppendId();
    return () -> acceptedId >= fromId;
  }

  boolean updateInSync(long nowNanos) {
    inSync = isFollowing() && inSyncRule.isInSync(syncedIndex, log.lastIndex(), nowNanos);
    return inSync;
  }

  /** Whether time alone will give it something to do. */
  boolean isBusy(long commitIndex) {
    return mode == Mode.RESTING
        || owesCommitNotice(commitIndex)
        || (inSync && syncedIndex < log.lastIndex());
  }

  /** Sends whatever is due. */
  void pump(long commitIndex, long nowNanos) {
    if (mode == Mode.RESTING && nowNanos - restUntilNanos >= 0) {
      rewind(Mode.PROBING, log.lastIndex() + 1);
      send(List.of(), commitIndex);
    }
    if (mode == Mode.STREAMING) {
      stream(commitIndex);
    }
    boolean noticeDue =
        owesCommitNotice(commitIndex)
            && (log.id().isVital() || nowNanos - lastSentNanos > COMMIT_NOTICE_NANOS);
    if ((mode == Mode.STREAMING || mode == Mode.READING) && (heartbeatWanted || noticeDue)) {
      heartbeatWanted = false;
      send(List.of(), commitIndex);
    }
  }

  private boolean owesCommitNotice(long commitIndex) {
    return unansweredAppends == 0 && followerCommitIndex < Math.min(commitIndex, syncedIndex);
  }

  private void stream(long commitIndex) {
    while (nextIndex <= log.lastIndex()
        && unansweredBytes < WINDOW_BYTES
        && unansweredAppends < WINDOW_APPENDS
        && peer.hasRoomFor(replica)) {
      if (nextIndex < log.segments().firstIndex()) {
        offerBase();
        rest(Duration.ofMillis(LONGEST_REST_MILLIS));
        return;
      }
      if (nextIndex <= log.storedIndex()) {
        readSegments();
        return;
      }
      List<Entry> entries = new ArrayList<>();
      int bytes = 0;
      for (long index = nextIndex;
          index <= log.lastIndex() && entries.size() < WINDOW_APPENDS;
          index++) {
        bytes += log.tailEntry(index).size();
        if (bytes > BYTES_PER_APPEND && !entries.isEmpty()) {
          break;
        }
        entries.add(log.tailEntry(index));
      }
      send(entries, commitIndex);
    }
  }

  private void offerBase() {
    peer.session().send(new Message.Offer(log.id(), log.segments().firstIndex() - 1));
  }

  /** The read takes its share of the window at once, or a thousand logs would all read together. */
  private void readSegments() {
    mode = Mode.READING;
    long fromIndex = nextIndex;
    long startedAtRewind = rewoundAtId;
    peer.reserve(BYTES_PER_APPEND);
    replica
        .handle()
        .readEntries(fromIndex, BYTES_PER_APPEND)
        .whenCompleteAsync(
            (entries, failure) -> {
              peer.release(BYTES_PER_APPEND);
              if (mode == Mode.READING && rewoundAtId == startedAtRewind) {
                sendStored(entries);
              }
              if (entries != null) {
                entries.forEach(Entry::release);
              }
            },
            context.loop());
  }

  private void sendStored(@Nullable List<Entry> entries) {
    if (entries == null) {
      rest(REST_AFTER_FAILED_READ);
    } else {
      mode = Mode.STREAMING;
      // They may have been dropped during the read, and the term before them with them.
      if (nextIndex >= log.segments().firstIndex()) {
        send(entries, log.storedIndex());
      }
    }
    context.agenda().soon(replica);
  }

  private void send(List<Entry> entries, long commitIndex) {
    var append =
        new Message.Append(
            log.id(),
            peer.nextAppendId(),
            term,
            log.termAt(nextIndex - 1),
            nextIndex - 1,
            commitIndex,
            nextIndex > log.storedIndex() && log.hasPendingOrders(),
            entries);
    peer.send(append);
    nextIndex += entries.size();
    unansweredAppends++;
    unansweredBytes += append.payloadBytes();
    lastSentNanos = System.nanoTime();
  }

  /** Takes in a reply, unless it answers an earlier leadership of this node. */
  void onAppended(Message.Appended reply) {
    if (reply.id() < firstId) {
      return;
    }
    unansweredAppends--;
    unansweredBytes -= reply.payloadBytes();
    Message.Outcome outcome = reply.outcome();
    boolean accepted = outcome == Message.Outcome.MATCHED || outcome == Message.Outcome.MISMATCHED;
    if (accepted) {
      acceptedId = Math.max(acceptedId, reply.id());
      syncedIndex = Math.max(syncedIndex, reply.syncedIndex());
      followerCommitIndex = Math.max(followerCommitIndex, reply.commitIndex());
    } else if (outcome != Message.Outcome.BUSY && outcome != Message.Outcome.DISK_FULL) {
      acceptedId = -1;
    }
    if (reply.id() < rewoundAtId) {
      return;
    }
    if (reply.payloadBytes() > 0) {
      diskFull = outcome == Message.Outcome.DISK_FULL;
    }
    if (outcome == Message.Outcome.DISK_FULL) {
      // It cannot get to the orders that would free its disk, but the base carries their effect.
      offerBase();
    }
    if (!accepted) {
      rest(Duration.ofMillis(restMillis));
      restMillis = Math.min(2 * restMillis, LONGEST_REST_MILLIS);
    } else if (mode == Mode.PROBING || outcome == Message.Outcome.MISMATCHED) {
      rewind(Mode.STREAMING, syncedIndex + 1);
    } else if (reply.payloadBytes() > 0) {
      restMillis = FIRST_REST_MILLIS;
    }
  }

  private void rest(Duration time) {
    rewind(Mode.RESTING, nextIndex);
    restUntilNanos = System.nanoTime() + time.toNanos();
  }

  private void rewind(Mode next, long index) {
    mode = next;
    nextIndex = index;
    rewoundAtId = peer.nextAppendId();
  }

  /** Makes a read or a hand-over that is under way come to nothing. */
  void end() {
    mode = Mode.RESTING;
    acceptedId = -1;
  }
}
