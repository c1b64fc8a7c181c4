package io.flotilla.log.replica;

import io.flotilla.log.LogException;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.producer.SequenceCheck;
import io.flotilla.log.store.Storage;
import io.flotilla.log.store.StoredLog;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a leader's waiting batches into entries. It gives each batch its offsets, spots a
 * producer's retries, and packs all that arrived in one turn into one entry.
 */
final class Intake {
  /** A read has to walk the batches of an entry, so entries stay modest. */
  private static final int BYTES_PER_ENTRY = 512 << 10;

  private static final int BATCHES_PER_ENTRY = 256;

  private record Accepted(Request request, long offset, boolean isRetry) {}

  private final Storage storage;
  private final StoredLog log;
  private final int epoch;
  private final PendingAcks acks;
  private final Followers followers;
  private final Keeper keeper;
  private final Consumer<CompletableFuture<Long>> confirmLeadership;
  private final SequenceCheck sequences;
  private final Queue<Request> waiting = new ArrayDeque<>();
  private final List<Accepted> packed = new ArrayList<>();
  private int packedBytes;
  private long nextOffset;

  Intake(
      Storage storage,
      StoredLog log,
      int epoch,
      PendingAcks acks,
      Followers followers,
      Keeper keeper,
      Consumer<CompletableFuture<Long>> confirmLeadership) {
    this.confirmLeadership = confirmLeadership;
    this.keeper = keeper;
    this.followers = followers;
    this.storage = storage;
    this.log = log;
    this.epoch = epoch;
    this.acks = acks;
    this.sequences = new SequenceCheck(log.producers());
    this.nextOffset = log.assignedOffset();
  }

  void add(Request request) {
    waiting.add(request);
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Appends what is waiting, in order, for as long as there is room. */
  void pack(int inSyncCount, long nowNanos) {
    sequences.committedUpTo(log.segments().endOffset());
    for (Request next = waiting.peek(); next != null; next = waiting.peek()) {
      if (packedBytes + next.batch().readableBytes() > BYTES_PER_ENTRY
          || packed.size() == BATCHES_PER_ENTRY) {
        seal();
      }
      LogException refusal = refusalOf(next, inSyncCount);
      if (refusal != null) {
        waiting.remove().refuse(refusal);
      } else if ((!packed.isEmpty() || storage.hasRoomToLead(log))
          && (next.needsReplicas() || followers.haveHeardLately(nowNanos))) {
        accept(waiting.remove());
      } else if (nowNanos - next.deadlineNanos() > 0) {
        waiting
            .remove()
            .refuse(
                new LogException(
                    LogException.Reason.TIMED_OUT, "The log could not take the write in time."));
      } else {
        break;
      }
    }
    seal();
  }

  private @Nullable LogException refusalOf(Request request, int inSyncCount) {
    int needed = request.options().minInSyncReplicas();
    if (request.needsReplicas() && inSyncCount < needed) {
      return new LogException(
          LogException.Reason.NOT_ENOUGH_REPLICAS,
          "The write needs %d replicas in sync, and there are %d.".formatted(needed, inSyncCount));
    }
    if (storage.isFullFor(log)) {
      return new LogException(LogException.Reason.DISK_FULL, "The leader's disk is full.");
    }
    if (followers.lackRoom()) {
      return new LogException(LogException.Reason.DISK_FULL, "The followers' disks are full.");
    }
    return null;
  }

  private void accept(Request request) {
    ByteBuf batch = request.batch();
    BatchHeader header = BatchHeader.at(batch, batch.readerIndex()).stamped(nextOffset, epoch);
    OptionalLong original;
    try {
      original = sequences.accept(header);
    } catch (LogException refusal) {
      refuseOnceConfirmed(request, refusal);
      return;
    }
    packed.add(new Accepted(request, original.orElse(nextOffset), original.isPresent()));
    if (original.isEmpty()) {
      packedBytes += header.size();
      nextOffset = header.endOffset();
    } else {
      request.onRetry().run();
    }
  }

  /**
   * A deposed leader lacks its successor's batches. Told that its own is out of order, a producer
   * would number it anew, and the successor would then write it twice.
   */
  private void refuseOnceConfirmed(Request request, LogException refusal) {
    request.batch().release();
    CompletableFuture<Long> confirmed = new CompletableFuture<>();
    confirmed.whenComplete(
        (offset, deposed) ->
            request.result().completeExceptionally(deposed == null ? refusal : deposed));
    confirmLeadership.accept(confirmed);
  }

  /** A retry waits for the log's last entry, which is at or after its original. */
  private void seal() {
    if (packedBytes > 0) {
      keeper.makeRoomFor(packedBytes);
      appendEntry();
    }
    for (Accepted accepted : packed) {
      Request request = accepted.request;
      request.batch().release();
      acks.add(request, log.lastIndex(), accepted.offset);
    }
    packed.clear();
    packedBytes = 0;
  }

  private void appendEntry() {
    ByteBuf payload = Bytes.allocate(packedBytes);
    try {
      for (Accepted accepted : packed) {
        if (!accepted.isRetry) {
          int position = payload.writerIndex();
          ByteBuf batch = accepted.request.batch();
          payload.writeBytes(batch, batch.readerIndex(), batch.readableBytes());
          BatchHeader.stamp(payload, position, accepted.offset, epoch);
        }
      }
      storage.append(log, Entry.of(epoch, log.lastIndex() + 1, Entry.Kind.RECORDS, payload));
    } finally {
      payload.release();
    }
  }

  /** Batches are still packed only if a fault struck while they were. */
  void refuseAll(LogException refusal) {
    packed.forEach(accepted -> accepted.request.refuse(refusal));
    packed.clear();
    while (!waiting.isEmpty()) {
      waiting.remove().refuse(refusal);
    }
  }
}
