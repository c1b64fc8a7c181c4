package io.flotilla.log.store;

import io.flotilla.log.LogId;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.EntryId;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Health;
import io.flotilla.log.producer.Producers;
import io.flotilla.log.segment.SegmentLog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All that one replica stores: its vote, its committed entries in segments, and the rest in a tail.
 * It changes only through {@link #apply}, in live use and in recovery alike. It belongs to the
 * host's event loop, except where a method says otherwise.
 */
public final class StoredLog {
  private final LogId id;
  private final List<Integer> members;
  private final SegmentLog segments;
  private final Producers producers;

  private final Epochs epochs = new Epochs();
  private final Tail tail = new Tail();
  private Change.Vote vote;
  private volatile Health health;
  private Age age = Age.from(0);
  private volatile long assignedOffset;

  StoredLog(
      LogId id, List<Integer> members, Health health, SegmentLog segments, Producers producers) {
    this.id = id;
    this.members = List.copyOf(members);
    this.health = health;
    this.segments = segments;
    this.producers = producers;

    this.vote = new Change.Vote(id, 0, "");
  }

  static StoredLog restore(Change.Snapshot snapshot, SegmentLog segments, Producers producers) {
    ByteBuf in = snapshot.state().duplicate();
    StoredLog log =
        new StoredLog(
            snapshot.log(),
            Bytes.readList(in, ByteBuf::readInt),
            Health.readFrom(in),
            segments,
            producers);

    segments.restore(in);
    log.epochs.restore(in);
    log.age = Age.from(in.readLong());
    producers.restore(in);
    log.assignedOffset = segments.endOffset();
    return log;
  }

  /** The committed state. Its bytes need no release. */
  Change.Snapshot snapshot() {
    producers.expire(age.millis());
    ByteBuf out = Unpooled.buffer();
    Bytes.writeList(out, members, ByteBuf::writeInt);
    health.writeTo(out);
    segments.writeTo(out);
    epochs.writeTo(out);
    producers.writeTo(out.writeLong(age.millis()));
    return new Change.Snapshot(id, out);
  }

  /** The changes that rebuild this log from its segments. The caller releases their entries. */
  List<Change> describe() {
    List<Change> changes = new ArrayList<>(List.of(snapshot(), vote));
    tail.slots().forEach(slot -> changes.add(new Change.Append(id, slot.entry().retain(), -1)));
    return changes;
  }

  /** Applies a vote, an entry, a commit or a diagnosis, which ends at a mark of the journal. */
  void apply(Change change, long mark) throws IOException {
    if (change instanceof Change.Append append) {
      store(append.commitIndex());
      add(append.entry(), mark);
    } else if (change instanceof Change.Commit commit) {
      store(commit.index());
    } else if (change instanceof Change.Diagnosis diagnosis) {
      health = diagnosis.health();
    } else {
      vote = (Change.Vote) change;
    }
  }

  private void add(Entry entry, long mark) {
    if (entry.index() <= storedIndex() || entry.index() > lastIndex() + 1) {
      throw new IllegalStateException(
          "%s is committed to index %d and ends at %d, but was given %d"
              .formatted(id, storedIndex(), lastIndex(), entry.index()));
    }
    tail.keepFirst(Math.toIntExact(entry.index() - storedIndex() - 1));
    tail.add(entry, tail.endOffset(segments.endOffset()), mark);
    assignedOffset = tail.endOffset(0);
  }

  /** Moves committed entries from the tail to the segments. After a failure it can be retried. */
  private void store(long commitIndex) throws IOException {
    if (commitIndex <= storedIndex()) {
      return;
    }
    long nowMillis = age.millis();
    int stored = 0;
    try {
      for (; storedIndex() < commitIndex; stored++) {
        Tail.Slot slot = tail.slots().get(stored);
        if (slot.entry().kind() == Entry.Kind.MEMBERSHIP) {
          epochs.add(slot.entry(), slot.endOffset());
        }
        segments.append(slot.entry(), slot.batches());
        slot.batches().forEach(batch -> producers.committed(batch, nowMillis));
      }
    } finally {
      tail.dropFirst(stored);
    }
    producers.expire(nowMillis);
  }

  public LogId id() {
    return id;
  }

  /** For any thread. */
  public Health health() {
    return health;
  }

  /** The nodes that have a replica, the preferred leader first. */
  public List<Integer> members() {
    return members;
  }

  public long term() {
    return vote.term();
  }

  public String votedFor() {
    return vote.votedFor();
  }

  /** The last entry that is committed and in the segments, or -1. */
  public long storedIndex() {
    return segments.lastIndex();
  }

  public long lastIndex() {
    return storedIndex() + tail.slots().size();
  }

  public EntryId lastEntry() {
    return new EntryId(termAt(lastIndex()), lastIndex());
  }

  /** The term of an entry that the log has; 0 for index -1. */
  public long termAt(long index) {
    if (index < 0) {
      return 0;
    }
    return index > storedIndex() ? tail.at(index).entry().term() : epochs.termAt(index);
  }

  /** An entry after the stored index. The log keeps its reference. */
  public Entry tailEntry(long index) {
    return tail.at(index).entry();
  }

  /** The newest membership entry, committed or not. The log keeps its reference. */
  public Optional<Entry> lastMembership() {
    for (long index = lastIndex(); index > storedIndex(); index--) {
      if (tailEntry(index).kind() == Entry.Kind.MEMBERSHIP) {
        return Optional.of(tailEntry(index));
      }
    }
    return epochs.membershipAt(storedIndex());
  }

  /**
   * Reads at least one entry, from an index that is stored. For any thread that may wait for the
   * disk. The caller releases the entries.
   */
  public List<Entry> readStored(long fromIndex, int maxBytes) throws IOException {
    List<Entry> entries = segments.reader().entries(fromIndex, maxBytes);
    entries.replaceAll(
        entry -> {
          if (entry.kind() == Entry.Kind.RECORDS) {
            return entry;
          }
          entry.release();
          return epochs.membershipAt(entry.index()).orElseThrow();
        });
    return entries;
  }

  /** The offset that the next record would get. For any thread. */
  public long assignedOffset() {
    return assignedOffset;
  }

  /** Its offsets and its reader are for any thread. */
  public SegmentLog segments() {
    return segments;
  }

  /** For any thread. */
  public Epochs epochs() {
    return epochs;
  }

  public Producers producers() {
    return producers;
  }

  Tail tail() {
    return tail;
  }
}
