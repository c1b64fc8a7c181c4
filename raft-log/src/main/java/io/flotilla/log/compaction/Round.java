package io.flotilla.log.compaction;

import io.flotilla.log.RecordFormat;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.segment.Draft;
import io.flotilla.log.segment.Outline;
import io.flotilla.log.segment.Scratch;
import io.flotilla.log.segment.SegmentLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One compaction of a log, in small steps. It reads the segments once to find what is superseded,
 * and then rewrites them, oldest first. Each result takes the place of its sources at once, so a
 * round can stop at any step: a tombstone goes only after the records that it deletes.
 */
public final class Round {
  private static final Logger LOG = LoggerFactory.getLogger(Round.class);

  /**
   * What to compact.
   *
   * @param segments closed ones, from the log's first
   * @param startOffset the records before it are deleted
   * @param tombstoneOffset the tombstones before it may go
   * @param segmentBytes results are joined up to this size
   */
  public record Task(
      List<Outline> segments, long startOffset, long tombstoneOffset, int segmentBytes) {}

  /** Changes the log, on its own thread, as {@link SegmentLog#replace} does. */
  public interface Swap {
    /** Takes over the files of what was made, and returns false if the round is out of date. */
    boolean replace(List<Outline> sources, List<Outline> made, long compactedOffset);
  }

  private final SegmentLog log;
  private final RecordFormat format;
  private final Task task;
  private final Swap swap;
  private final Scratch scratch;
  private final Superseded superseded;
  private final Queue<Walk> toLearn = new ArrayDeque<>();
  private final Queue<Walk> toRewrite = new ArrayDeque<>();
  private final List<Outline> sources = new ArrayList<>();
  private @Nullable Draft draft;
  private long firstTombstone = Outline.NO_TOMBSTONE;

  public Round(SegmentLog log, RecordFormat format, int bufferBytes, Task task, Swap swap) {
    this.log = log;
    this.format = format;
    this.task = task;
    this.swap = swap;
    this.scratch = log.scratch();
    this.superseded = new Superseded(scratch, bufferBytes);
    for (Outline segment : task.segments) {
      toLearn.add(new Walk(log.reader(), segment));
      toRewrite.add(new Walk(log.reader(), segment));
    }
  }

  /** Does a little, and returns false at the end. */
  public boolean step() throws IOException {
    try {
      return toLearn.isEmpty() ? superseded.sortSome() || rewrite() : learn();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private boolean learn() throws IOException {
    toLearn.element().step((header, batch) -> format.allMatch(batch, this::note));
    if (toLearn.element().isDone()) {
      toLearn.remove();
    }
    return true;
  }

  private boolean note(long offset, @Nullable ByteBuffer key, boolean tombstone) {
    if (key != null) {
      superseded.add(key, offset);
    }
    return true;
  }

  private boolean rewrite() throws IOException {
    Walk walk = toRewrite.element();
    Outline source = walk.segment();
    if (draft == null && toRewrite.size() > 1 && isGoodAsItIs(source)) {
      toRewrite.remove();
      return true;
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
    sources.add(toRewrite.remove().segment());
    if (toRewrite.isEmpty()) {
      endSegment(target, source.endOffset());
      return false;
    }
    boolean isFull =
        target.bytes() > 0
            && target.bytes() + toRewrite.element().segment().bytes() > task.segmentBytes;
    return !isFull || endSegment(target, 0);
  }

  /** Leaving it saves a rewrite, and a follower that is copying it a new start. */
  private boolean isGoodAsItIs(Outline segment) {
    return segment.isCompacted()
        && segment.bytes() > task.segmentBytes / 2
        && segment.firstTombstone() >= task.tombstoneOffset
        && superseded.nextFrom(segment.baseOffset()) >= segment.endOffset();
  }

  /** A record without a key was written before the log was compacted, and nothing supersedes it. */
  private boolean keeps(long offset, @Nullable ByteBuffer key, boolean tombstone) {
    if (offset < task.startOffset || superseded.contains(offset)) {
      return false;
    }
    if (key != null && tombstone) {
      if (offset >= task.tombstoneOffset) {
        firstTombstone = Math.min(firstTombstone, offset);
      } else {
        return !superseded.isComplete();
      }
    }
    return true;
  }

  private boolean endSegment(Draft target, long compactedOffset) throws IOException {
    List<Outline> made =
        target.bytes() == 0 ? List.of() : List.of(target.finish(sources, firstTombstone));
    if (made.isEmpty()) {
      target.discard();
    }
    draft = null;
    boolean replaced = swap.replace(List.copyOf(sources), made, compactedOffset);
    sources.clear();
    firstTombstone = Outline.NO_TOMBSTONE;
    return replaced;
  }

  /** Deletes the round's notes, and whatever it has written in vain. */
  public void end() throws IOException {
    if (!superseded.isComplete()) {
      LOG.warn(
          "A log has too many keys for the compaction buffer, so it keeps its tombstones and some old records");
    }
    scratch.delete();
    if (draft != null) {
      draft.discard();
    }
  }
}
