package io.flotilla.log.store;

import io.flotilla.log.LogId;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.EntryId;
import io.flotilla.log.journal.Change;
import io.flotilla.log.journal.Health;
import io.flotilla.log.producer.Producers;
import io.flotilla.log.segment.Outline;
import io.flotilla.log.segment.Prefix;
import io.flotilla.log.segment.SegmentLog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that one replica stores: its vote, its committed entries in segments, and the rest in a tail.
 * But for compaction, it changes only through {@link #apply}, in live use and in recovery alike. It
 * belongs to the host's event loop, except where a method says otherwise.
 */
public final class StoredLog {
  private final LogId id;
  private final List<Integer> members;
  private final SegmentLog segments;
  private final Summary summary;
  private final InstantSource clock;
  private final Epochs epochs = new Epochs();
  private final Tail tail = new Tail();
  private Change.Vote vote;
  private volatile Health health;
  private volatile long assignedOffset;

  StoredLog(
      LogId id,
      List<Integer> members,
      Health health,
      SegmentLog segments,
      Producers producers,
      InstantSource clock) {
    this.id = id;
    this.members = List.copyOf(members);
    this.health = health;
    this.segments = segments;
    this.summary = new Summary(producers);
    this.clock = clock;
    this.vote = new Change.Vote(id, 0, "");
  }

  static StoredLog restore(
      Change.Snapshot snapshot, SegmentLog segments, Producers producers, InstantSource clock) {
    ByteBuf in = snapshot.state().duplicate();
    StoredLog log =
        new StoredLog(
            snapshot.log(),
            Bytes.readList(in, ByteBuf::readInt),
            Health.readFrom(in),
            segments,
            producers,
            clock);
    segments.restore(in);
    log.epochs.restore(in);
    log.summary.adopt(in);
    log.assignedOffset = segments.endOffset();
    return log;
  }

  /** The committed state. Its bytes need no release. */
  Change.Snapshot snapshot() {
    ByteBuf out = Unpooled.buffer();
    Bytes.writeList(out, members, ByteBuf::writeInt);
    health.writeTo(out);
    segments.writeTo(out);
    epochs.writeTo(out, storedIndex());
    summary.writeTo(out);
    return new Change.Snapshot(id, out);
  }

  /** What a replica needs before it can take the entries that this one still has. */
  public Base base() {
    Prefix prefix = segments.prefix();
    ByteBuf rest = Unpooled.buffer();
    epochs.writeTo(rest, prefix.lastIndex());
    summary.writeTo(rest);
    return new Base(prefix, termAt(prefix.lastIndex()), rest);
  }

  /** The changes that rebuild this log from its segments. The caller releases their entries. */
  List<Change> describe() {
    List<Change> changes = new ArrayList<>(List.of(snapshot(), vote));
    tail.slots().forEach(slot -> changes.add(new Change.Append(id, slot.entry().retain(), -1)));
    return changes;
  }

  /** Applies any change but a creation or a deletion. It ends at a mark of the journal. */
  void apply(Change change, long mark) throws IOException {
    if (change instanceof Change.Append append) {
      store(append.commitIndex());
      add(append.entry(), mark);
    } else if (change instanceof Change.Commit commit) {
      store(commit.index());
    } else if (change instanceof Change.Install install) {
      install(Base.readFrom(install.state()));
    } else if (change instanceof Change.Diagnosis diagnosis) {
      health = diagnosis.health().within(segments.names());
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
    tail.add(entry, segments, mark);
    assignedOffset = tail.endOffset(segments);
  }

  /** Moves committed entries from the tail to the segments. After a failure it can be retried. */
  private void store(long commitIndex) throws IOException {
    if (commitIndex <= storedIndex()) {
      return;
    }
    long nowMillis = clock.millis();
    int stored = 0;
    try {
      for (; storedIndex() < commitIndex; stored++) {
        Tail.Slot slot = tail.slots().get(stored);
        if (slot.entry().kind() == Entry.Kind.MEMBERSHIP) {
          epochs.add(slot.entry(), slot.endOffset());
        }
        segments.append(slot.entry(), slot.batches(), nowMillis);
        summary.add(slot);
        if (slot.entry().kind() == Entry.Kind.ORDER) {
          dropWhatIsGone();
        }
      }
    } finally {
      tail.dropFirst(stored);
    }
  }

  /** A log that has the base's last entry keeps what follows it (Raft, section 7). */
  private void install(Base base) throws IOException {
    ByteBuf in = base.rest().duplicate();
    if (has(base.lastEntry())) {
      store(base.prefix().lastIndex());
      Epochs.skip(in);
    } else {
      tail.keepFirst(0);
      epochs.restore(in);
    }
    summary.adopt(in);
    segments.install(base.prefix());
    assignedOffset = tail.endOffset(segments);
    dropWhatIsGone();
  }

  /**
   * Puts the result of a compaction in place, as {@link SegmentLog#replace} does. It needs no
   * record in the journal: the log is as good without it.
   */
  public boolean replace(List<Outline> sources, List<Outline> made, long compactedOffset) {
    boolean replaced = segments.replace(sources, made, compactedOffset);
    dropWhatIsGone();
    return replaced;
  }

  private void dropWhatIsGone() {
    segments.dropBefore(limits().startOffset());
    epochs.trim(segments.firstIndex() - 1, limits().startOffset());
    if (!health.isReadable()) {
      health = health.within(segments.names());
    }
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

  /** Whether the log has a committed entry, or has had it. */
  public boolean has(EntryId committed) {
    return committed.index() <= storedIndex()
        || (committed.index() <= lastIndex() && termAt(committed.index()) == committed.term());
  }

  /**
   * The term of an entry up to the last. It is 0 where the log has forgotten it, which matches only
   * another log's forgotten, and so committed, entry.
   */
  public long termAt(long index) {
    if (index < Math.max(0, segments.firstIndex() - 1)) {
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
   * Reads entries from a stored index on: at least one, unless the log no longer has the first. For
   * any thread that may wait for the disk. The caller releases the entries.
   */
  public List<Entry> readStored(long fromIndex, int maxBytes) throws IOException {
    List<Entry> entries = new ArrayList<>();
    boolean trimmed = false;
    for (Entry read : segments.reader().entries(fromIndex, maxBytes)) {
      Entry whole = read;
      if (read.kind() == Entry.Kind.MEMBERSHIP) {
        read.release();
        whole =
            epochs.membershipAt(read.index()).filter(it -> it.index() == read.index()).orElse(null);
      }
      trimmed |= whole == null;
      Stream.ofNullable(whole).forEach(entries::add);
    }
    if (trimmed) {
      entries.forEach(Entry::release);
      entries.clear();
    }
    return entries;
  }

  /** For any thread. */
  public Limits limits() {
    return summary.limits();
  }

  /** Whether an order is waiting to be committed. */
  public boolean hasPendingOrders() {
    return tail.hasOrders();
  }

  /** The size that the open segment will have once all entries are committed. */
  public long openSegmentBytes() {
    return tail.openBytes(segments);
  }

  /** Whether it has yet to compact records that may be served in no other form. For any thread. */
  public boolean owesCompaction() {
    return compactedOffset() < limits().settledOffset();
  }

  /** The offset before which nothing is left to compact. For any thread. */
  public long compactedOffset() {
    return Math.max(segments.compactedOffset(), limits().startOffset());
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
    return summary.producers();
  }

  Tail tail() {
    return tail;
  }
}
