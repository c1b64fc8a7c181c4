package io.flotilla.log.segment;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.Sync;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Bisection;
import io.flotilla.log.entry.Bytes;
import io.flotilla.log.entry.Entry;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The committed entries of one log. Only committed entries come here, so nothing is ever taken
 * back. Files are synced by checkpoints; until then the journal covers them.
 */
public final class SegmentLog {
  private final Disk disk;
  private final Path directory;
  private final int segmentBytes;
  private final SegmentReader reader = new SegmentReader(this);
  private volatile List<Segment> segments;
  private volatile long endOffset;
  private long lastIndex = -1;
  private long lastSyncedIndex = -1;
  private long offsetAtLastSync;

  public SegmentLog(Disk disk, Path directory, int segmentBytes) {
    this.disk = disk;
    this.directory = directory;
    this.segmentBytes = segmentBytes;
    this.segments = List.of(Segment.startingAt(disk, directory, 0, EntryEnd.origin(0, -1)));
  }

  public SegmentReader reader() {
    return reader;
  }

  public long startOffset() {
    return segments.get(0).index().origin().offset();
  }

  public long endOffset() {
    return endOffset;
  }

  public long maxTimestamp() {
    return active().index().last().maxTimestamp();
  }

  public long lastIndex() {
    return lastIndex;
  }

  /**
   * Appends the next entry, given the headers of its batches. After a failure it can be retried.
   */
  public void append(Entry entry, List<BatchHeader> batches) throws IOException {
    EntryEnd last = active().index().last();

    if (!batches.isEmpty()
        && last.position() > 0
        && last.position() + entry.size() > segmentBytes) {
      roll(last);
    }
    active().append(entry, batches);
    lastIndex = entry.index();
    endOffset = active().index().last().offset();
  }

  private void roll(EntryEnd last) throws IOException {
    active().index().write();
    List<Segment> longer = new ArrayList<>(segments);
    longer.add(
        Segment.startingAt(
            disk, directory, lastIndex + 1, EntryEnd.origin(last.offset(), last.maxTimestamp())));
    segments = List.copyOf(longer);
  }

  /** Describes the segments for a checkpoint, which must run {@link #unsynced} before it counts. */
  public void writeTo(ByteBuf out) {
    Bytes.writeList(out, segments, (to, segment) -> segment.writeTo(to));
  }

  /**
   * Takes the segments from a checkpoint. Their files may hold more, which a replay writes again.
   */
  public void restore(ByteBuf in) {
    segments = List.copyOf(Bytes.readList(in, from -> Segment.readFrom(from, disk, directory)));
    lastIndex = active().baseIndex() + active().index().count() - 1;
    lastSyncedIndex = lastIndex;
    endOffset = active().index().last().offset();
    offsetAtLastSync = endOffset;
  }

  /** What the files lack of that which the checkpoint counted on. */
  public List<DamageException> check() throws IOException {
    List<DamageException> damage = new ArrayList<>();
    for (Segment segment : segments) {
      segment.check().ifPresent(damage::add);
    }
    return damage;
  }

  /** Removes what an earlier run wrote beyond the point that the replay has reached. */
  public void trim() throws IOException {
    Set<Path> strays = new HashSet<>(disk.exists(directory) ? disk.list(directory) : List.of());
    for (Segment segment : segments) {
      segment.trim();
      segment.paths().forEach(strays::remove);
    }
    for (Path stray : strays) {
      disk.delete(stray);
    }
  }

  /** The segments' first indexes, which name them. For any thread. */
  public List<Long> segmentNames() {
    return segments.stream().map(Segment::baseIndex).toList();
  }

  /** Starts to check the entries that a segment has now. For any thread. */
  public Inspection inspect(long segmentName) {
    return new Inspection(
        disk, directory, lastWhere(segment -> segment.baseIndex() <= segmentName));
  }

  /** What has been appended since the last sync. */
  public Unsynced unsynced() {
    List<Segment> touched =
        lastIndex == lastSyncedIndex
            ? List.of()
            : segments.stream()
                .filter(
                    segment -> segment.baseIndex() + segment.index().count() > lastSyncedIndex + 1)
                .toList();
    boolean newFiles =
        touched.stream().anyMatch(segment -> segment.index().origin().offset() >= offsetAtLastSync);
    return new Unsynced(touched, newFiles, lastIndex, endOffset);
  }

  /** The segments that a checkpoint has to make durable. */
  public final class Unsynced {
    private final List<Segment> touched;
    private final boolean newFiles;
    private final long upToIndex;
    private final long upToOffset;

    private Unsynced(List<Segment> touched, boolean newFiles, long upToIndex, long upToOffset) {
      this.touched = touched;
      this.newFiles = newFiles;
      this.upToIndex = upToIndex;
      this.upToOffset = upToOffset;
    }

    /** May run on another thread, but not after the log is closed. */
    public void sync() throws IOException {
      for (Segment segment : touched) {
        segment.index().write();
        Sync.of(segment::sync);
      }
      if (newFiles) {
        Sync.of(() -> disk.syncDirectory(directory));
      }
    }

    /** Tells the log, on its own thread, that the sync succeeded. */
    public void synced() {
      lastSyncedIndex = upToIndex;
      offsetAtLastSync = upToOffset;
    }
  }

  /** Slices that are open keep their files. */
  public void close() {
    segments.forEach(Segment::release);
  }

  /** The last segment that passes a test which all before it pass too; else the first. */
  Segment lastWhere(Predicate<Segment> test) {
    return Bisection.lastWhere(segments, test);
  }

  private Segment active() {
    List<Segment> all = segments;
    return all.get(all.size() - 1);
  }
}
