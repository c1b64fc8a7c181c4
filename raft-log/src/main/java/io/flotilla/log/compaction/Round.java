package io.flotilla.log.compaction;

import io.flotilla.log.RecordFormat;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.segment.Draft;
import io.flotilla.log.segment.Outline;
import io.flotilla.log.segment.SegmentLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One round of compacting a log, in small steps. It learns the latest offset of as many uncompacted
 * keys as fit in memory, and then rewrites the segments up to there, oldest first. Each result
 * takes the place of its sources at once, so a round needs room for one segment, and can stop at
 * any step: a tombstone goes only after the records that it deletes.
 */
public final class Round {
  /**
   * What to compact.
   *
   * @param segments closed ones, from the log's first
   * @param startOffset the records before it are deleted
   * @param dirtyOffset the records before it are compacted already
   * @param tombstoneOffset the tombstones before it may go
   * @param segmentBytes results are joined up to this size
   */
  public record Task(
      List<Outline> segments,
      long startOffset,
      long dirtyOffset,
      long tombstoneOffset,
      int segmentBytes) {}

  /** Changes the log, on its own thread, as {@link SegmentLog#replace} does. */
  public interface Swap {
    /** Takes over the files of what was made, and returns false if the round is out of date. */
    boolean replace(List<Outline> sources, List<Outline> made, long compactedOffset);
  }

  private final SegmentLog log;
  private final RecordFormat format;
  private final Task task;
  private final Swap swap;
  private final KeyMap latest;
  private final Queue<Outline> toLearn = new ArrayDeque<>();
  private final Queue<Outline> toRewrite = new ArrayDeque<>();
  private final List<Outline> sources = new ArrayList<>();

  /** The keys of the records from the dirty offset up to this one are known, or about to be. */
  private long learntOffset;

  private @Nullable Walk walk;
  private @Nullable Draft draft;
  private long firstTombstone = Outline.NO_TOMBSTONE;

  public Round(SegmentLog log, RecordFormat format, int bufferBytes, Task task, Swap swap) {
    this.log = log;
    this.format = format;
    this.task = task;
    this.swap = swap;
    this.learntOffset = task.segments.get(task.segments.size() - 1).endOffset();
    this.latest = new KeyMap(bufferBytes, Math.max(0, learntOffset - task.dirtyOffset));
    task.segments.stream().filter(it -> it.endOffset() > task.dirtyOffset).forEach(toLearn::add);
    toRewrite.addAll(task.segments);
  }

  /** Does a little, and returns false at the end. */
  public boolean step() throws IOException {
    if (toLearn.isEmpty()) {
      return rewrite();
    }
    if (walk == null) {
      walk = new Walk(log.reader(), toLearn.element());
    }
    // A segment that retention has dropped has no keys to learn.
    walk.step(this::learn);
    if (walk.isDone() || learntOffset < toLearn.element().endOffset()) {
      walk = null;
      toLearn.remove();
      toLearn.removeIf(this::isUnlearnt);
      toRewrite.removeIf(this::isUnlearnt);
    }
    return true;
  }

  private boolean isUnlearnt(Outline segment) {
    return segment.baseOffset() >= learntOffset;
  }

  private void learn(BatchHeader header, ByteBuffer batch) {
    if (header.endOffset() > task.dirtyOffset && header.baseOffset() < learntOffset) {
      format.allMatch(
          batch,
          (offset, key, tombstone) -> {
            if (offset >= task.dirtyOffset && key != null && !latest.put(key, offset)) {
              learntOffset = offset;
            }
            return offset < learntOffset;
          });
    }
  }

  private boolean rewrite() throws IOException {
    Outline source = toRewrite.element();
    if (walk == null) {
      walk = new Walk(log.reader(), source);
    }
    Draft target = draft == null ? log.draft(source.baseOffset()) : draft;
    draft = target;
    // A consumer's position has to reach the end, so the last batch stays, even if it is empty.
    long lastOffset = toRewrite.size() == 1 ? source.endOffset() : -1;
    walk.step(
        (header, batch) -> {
          ByteBuffer rest = format.filter(batch, this::keeps);
          if (BatchHeader.hasRecords(rest) || header.endOffset() == lastOffset) {
            target.add(rest);
          }
        });
    if (!walk.isDone()) {
      return true;
    }
    walk = null;
    sources.add(toRewrite.remove());
    if (toRewrite.isEmpty()
        || (target.bytes() > 0
            && target.bytes() + toRewrite.element().bytes() > task.segmentBytes)) {
      return endSegment(target) && !toRewrite.isEmpty();
    }
    return true;
  }

  /** A record without a key was written before the log was compacted, and nothing supersedes it. */
  private boolean keeps(long offset, @Nullable ByteBuffer key, boolean tombstone) {
    boolean isSpent = tombstone && offset < Math.min(task.tombstoneOffset, learntOffset);
    if (offset < task.startOffset || (key != null && (isSpent || latest.offsetOf(key) > offset))) {
      return false;
    }
    if (key != null && tombstone) {
      firstTombstone = Math.min(firstTombstone, offset);
    }

    return true;
  }

  private boolean endSegment(Draft target) throws IOException {
    List<Outline> made =
        target.bytes() == 0 ? List.of() : List.of(target.finish(sources, firstTombstone));
    if (made.isEmpty()) {
      target.discard();
    }
    draft = null;
    boolean replaced =
        swap.replace(List.copyOf(sources), made, toRewrite.isEmpty() ? learntOffset : 0);
    sources.clear();
    firstTombstone = Outline.NO_TOMBSTONE;
    return replaced;
  }

  /** Deletes what a round that stops early has written in vain. */
  public void abandon() throws IOException {
    if (draft != null) {
      draft.discard();
      draft = null;
    }
  }
}
