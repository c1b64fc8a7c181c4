package io.flotilla.log.segment;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Bisection;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.Order;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The committed entries of one log: any compacted segments, then whole ones, of which the last is
 * open. Only committed entries come here, so nothing is ever taken back.
 *
 * <p>A checkpoint makes it durable. Until then the journal covers what was appended, and the files
 * of segments that were dropped or replaced stay, so a crash merely goes back to them. It belongs
 * to the host's event loop, except where a method says otherwise.
 */
public final class SegmentLog {
  private final Folder folder;
  private final SegmentReader reader = new SegmentReader(this);
  private final Set<Segment> dropped = ConcurrentHashMap.newKeySet(0);
  private final NavigableMap<Long, Segment> byName = new ConcurrentSkipListMap<>();
  private volatile List<Segment> segments = List.of();
  private volatile long endOffset;
  private volatile long compactedOffset;
  private volatile boolean hasIncoming;
  private long firstIndex;
  private long lastIndex = -1;
  private long lastSyncedIndex = -1;
  private long offsetAtLastSync;
  private int prefixesInstalled;

  public SegmentLog(Disk disk, Path directory) {
    this.folder = new Folder(disk, directory);
    replaceRange(0, 0, List.of(Outline.empty(0, 0)));
  }

  public SegmentReader reader() {
    return reader;
  }

  /** For any thread. */
  public long endOffset() {
    return endOffset;
  }

  /** No record before it is superseded by another before it. For any thread. */
  public long compactedOffset() {
    return compactedOffset;
  }

  /** The first entry that can still be read as one. */
  public long firstIndex() {
    return firstIndex;
  }

  public long lastIndex() {
    return lastIndex;
  }

  /** The oldest first. */
  public List<Outline> outlines() {
    return segments.stream().map(Segment::outline).toList();
  }

  /** The segment that is being written. */
  public Outline open() {
    return active().outline();
  }

  public Prefix prefix() {
    List<Outline> all = outlines();
    int count = Bisection.countWhere(all, Outline::isCompacted);
    return new Prefix(
        firstIndex - 1, all.get(count).baseOffset(), compactedOffset, all.subList(0, count));
  }

  /**
   * Appends the next entry, given the headers of its batches. After a failure it can be retried.
   */
  public void append(Entry entry, List<BatchHeader> batches, long nowMillis) throws IOException {
    Segment active = active();
    active.append(entry, batches, nowMillis);
    lastIndex = entry.index();
    endOffset = active.endOffset();
    if (Order.ROLL.equals(entry.order())) {
      active.rest();
      replaceRange(
          segments.size(), segments.size(), List.of(Outline.empty(lastIndex + 1, endOffset)));
    }
  }

  /** Drops the closed segments that end at or before an offset. */
  public void dropBefore(long offset) {
    int count =
        Bisection.countWhere(
            segments.subList(0, segments.size() - 1), it -> it.endOffset() <= offset);
    if (count > 0) {
      replaceRange(0, count, List.of());
    }
  }

  /** Rises whenever the start of the log is taken from another replica. */
  public int prefixesInstalled() {
    return prefixesInstalled;
  }

  /**
   * Puts what a compaction made of some adjacent segments in their place. Retention may have
   * dropped the first of them meanwhile.
   *
   * @return false if it has dropped them all, and nothing was changed
   */
  public boolean replace(List<Outline> sources, List<Outline> made, long nowCompactedOffset) {
    int end = names().indexOf(sources.get(sources.size() - 1).baseIndex()) + 1;
    if (end > 0) {
      replaceRange(Math.max(0, end - sources.size()), end, made);
      compactedOffset = Math.max(compactedOffset, nowCompactedOffset);
    }
    return end > 0;
  }

  /** Takes another replica's prefix in place of all that it covers, which may be the whole log. */
  public void install(Prefix prefix) {
    List<Outline> start = new ArrayList<>(prefix.segments());
    if (prefix.lastIndex() > lastIndex) {
      start.add(Outline.empty(prefix.lastIndex() + 1, prefix.endOffset()));
    }
    compactedOffset = Math.min(compactedOffset, prefix.compactedOffset());
    replaceRange(
        0, Bisection.countWhere(segments, it -> it.baseIndex() <= prefix.lastIndex()), start);
    compactedOffset = prefix.compactedOffset();
    prefixesInstalled++;
  }

  private void replaceRange(int from, int to, List<Outline> replacement) {
    List<Segment> all = new ArrayList<>(segments);
    List<Segment> range = all.subList(from, to);
    range.forEach(segment -> byName.remove(segment.baseIndex()));
    dropped.addAll(range);
    range.clear();
    replacement.forEach(outline -> range.add(folder.segment(outline)));
    range.forEach(segment -> byName.put(segment.baseIndex(), segment));
    segments = List.copyOf(all);
    firstIndex =
        all.get(Bisection.countWhere(all, it -> Outline.isCompacted(it.baseIndex()))).baseIndex();
    lastIndex = open().lastIndex();
    endOffset = active().endOffset();
  }

  /** Describes the segments for a checkpoint, which must run {@link #unsynced} before it counts. */
  public void writeTo(ByteBuf out) {
    Bytes.writeList(out.writeLong(compactedOffset), outlines(), Outline::write);
  }

  /**
   * Takes the segments from a checkpoint. Their files may hold more, which a replay writes again.
   */
  public void restore(ByteBuf in) {
    compactedOffset = in.readLong();
    replaceRange(0, segments.size(), Bytes.readList(in, Outline::read));
    dropped.clear();
    lastSyncedIndex = lastIndex;
    offsetAtLastSync = endOffset;
  }

  /** What the files of some segments lack, of that which their outlines count on. */
  public List<DamageException> check(List<Outline> outlines) throws IOException {
    List<DamageException> damage = new ArrayList<>();
    for (Outline outline : outlines) {
      folder.segment(outline).check().ifPresent(damage::add);
    }
    return damage;
  }

  /** Removes what an earlier run wrote beyond the point that the replay has reached. */
  public void trim() throws IOException {
    active().trim();
    hasIncoming = folder.deleteStrays(Stream.concat(segments.stream(), dropped.stream()).toList());
  }

  /** The segments' first indexes, which name them. For any thread. */
  public List<Long> names() {
    return segments.stream().map(Segment::baseIndex).toList();
  }

  /** Starts to check the entries that a segment has now, unless it is gone. For any thread. */
  public Optional<Inspection> inspect(long name) {
    return Optional.ofNullable(byName.get(name)).map(it -> new Inspection(folder, it));
  }

  /** For any thread. */
  public Draft draft(long baseOffset) {
    return new Draft(folder, baseOffset);
  }

  /** For any thread. */
  public Scratch scratch() {
    return new Scratch(folder);
  }

  /** For any thread. */
  public Download download(Prefix theirs) {
    if (!theirs.segments().isEmpty()) {
      hasIncoming = true;
    }
    return new Download(folder, theirs);
  }

  /** Whether a download may have left files behind. For any thread. */
  public boolean hasIncoming() {
    return hasIncoming;
  }

  /** For the thread that downloads. */
  public void deleteIncoming() throws IOException {
    hasIncoming = false;
    folder.deleteIncoming(List.of());
  }

  /** Has the next checkpoint delete the files of segments that were never put in the log. */
  public void drop(List<Outline> unused) {
    unused.forEach(outline -> dropped.add(folder.segment(outline)));
  }

  /** Whether a checkpoint would free any files. */
  public boolean hasDropped() {
    return !dropped.isEmpty();
  }

  /**
   * Deletes the files of the dropped segments that end at or before the log's start, which a replay
   * drops again. For the thread of the checkpoints, once the journal has the commit of that start.
   */
  public void deleteDroppedBefore(long startOffset) throws IOException {
    delete(
        dropped.stream()
            .filter(it -> it.endOffset() <= startOffset && it.index().last().position() > 0)
            .toList());
  }

  private void delete(List<Segment> unneeded) throws IOException {
    for (Segment segment : unneeded) {
      segment.delete();
      dropped.remove(segment);
    }
  }

  /** What has changed since the last checkpoint. */
  public Unsynced unsynced() {
    return new Unsynced();
  }

  /**
   * A checkpoint's work on the files. It runs on another thread, but not after the log is closed.
   */
  public final class Unsynced {
    private final long upToIndex = lastIndex;
    private final long upToOffset = endOffset;
    private final List<Segment> unneeded = List.copyOf(dropped);
    private final List<Segment> touched =
        segments.stream()
            .filter(
                it ->
                    it.index().count() > 0
                        && it.baseIndex() + it.index().count() > lastSyncedIndex + 1)
            .toList();
    private final boolean newFiles =
        touched.stream().anyMatch(it -> it.index().origin().offset() >= offsetAtLastSync);

    private Unsynced() {}

    /** Before the checkpoint is written. */
    public void sync() throws IOException {
      for (Segment segment : touched) {
        segment.sync();
      }
      if (newFiles) {
        folder.sync();
      }
    }

    /** After the checkpoint is written. */
    public void deleteDropped() throws IOException {
      delete(unneeded);
    }

    /**
     * Tells the log, on its own thread, that the checkpoint counts. A quiet log lets go of its
     * files.
     */
    public void synced() {
      if (upToIndex == lastSyncedIndex) {
        active().rest();
      }
      lastSyncedIndex = upToIndex;
      offsetAtLastSync = upToOffset;
    }
  }

  /** Slices that are open keep their files. For any thread, once nothing else uses the log. */
  public void close() {
    folder.close();
    segments.forEach(Segment::close);
    dropped.forEach(Segment::close);
  }

  /** For any thread. */
  List<Segment> segments() {
    return segments;
  }

  /** The last segment whose name is at or below an index. For any thread. */
  @Nullable Segment segmentAt(long index) {
    Map.Entry<Long, Segment> found = byName.floorEntry(index);
    return found == null ? null : found.getValue();
  }

  private Segment active() {
    List<Segment> all = segments;
    return all.get(all.size() - 1);
  }
}
