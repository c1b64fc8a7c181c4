package io.flotilla.log.segment;

import io.flotilla.log.Slice;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Bisection;
import io.flotilla.log.entry.Entry;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds things in a log's segments. Any thread may use it, and it may wait for the disk. */
public final class SegmentReader {
  /** Bounds the memory of one read that passes through this process. */
  private static final int MAX_VERIFIED_BYTES = 8 << 20;

  private static final int BYTES_PER_SEARCH_STEP = 1 << 20;

  private final SegmentLog log;

  SegmentReader(SegmentLog log) {
    this.log = log;
  }

  /** The size of all batches. */
  public long bytes() {
    return log.segments().stream().mapToLong(it -> it.index().last().position()).sum();
  }

  /** The segment that holds the offset counts in proportion, so that no file is read. */
  public long bytesFrom(long offset) {
    long bytes = 0;
    for (Segment segment : log.segments()) {
      EntryEnd last = segment.index().last();
      long offsets = last.offset() - segment.index().origin().offset();
      long ahead = last.offset() - offset;
      if (ahead > 0) {
        bytes += Math.round(last.position() * Math.min(1, (double) ahead / offsets));
      }
    }
    return bytes;
  }

  public long maxTimestamp() {
    return log.segments().stream()
        .mapToLong(it -> it.index().last().maxTimestamp())
        .max()
        .orElseThrow();
  }

  /**
   * Whole batches of one segment, from the first that ends after an offset; none at or past the
   * end.
   *
   * @param verify whether to read them first and check their CRCs
   */
  public Slice read(long offset, int maxBytes, boolean atLeastOne, boolean verify)
      throws IOException {
    return retrying(
        () -> {
          List<Segment> all = log.segments();
          int passed = Bisection.countWhere(all, it -> it.endOffset() <= offset);
          if (passed == all.size()) {
            return new FileSlice(all.get(0), 0, 0, offset);
          }
          Segment segment = all.get(passed);
          return segment.use(() -> read(segment, offset, maxBytes, atLeastOne, verify));
        });
  }

  private static Slice read(
      Segment segment, long offset, int maxBytes, boolean atLeastOne, boolean verify)
      throws IOException {
    SegmentIndex index = segment.index();
    int first = index.firstWhere(0, row -> row.offset() > offset);
    EntryEnd before = index.row(first - 1);
    int start =
        before.offset() == offset
            ? before.position()
            : findBatch(segment, before.position(), batch -> batch.endOffset() > offset);
    long limit = (long) start + (verify ? Math.min(maxBytes, MAX_VERIFIED_BYTES) : maxBytes);
    int beyond = index.firstWhere(first, row -> row.position() > limit);
    if (verify) {
      segment.entries(first, Math.max(beyond, first + 1)).forEach(Entry::release);
    }
    if (beyond == first) {
      return partOfEntry(segment, start, limit, offset, atLeastOne);
    }
    EntryEnd last = index.row(beyond - 1);
    return new FileSlice(segment, start, last.position(), last.offset());
  }

  /**
   * The first batch that ends after an offset and has a {@code maxTimestamp} at or after the given
   * one, verified; or none.
   */
  public Slice readAtTimestamp(long timestampMillis, long fromOffset) throws IOException {
    return retrying(
        () -> {
          long endOffset = log.endOffset();
          List<Segment> all = log.segments();
          for (Segment segment : all) {
            EntryEnd last = segment.index().last();
            if (last.offset() > fromOffset && last.maxTimestamp() >= timestampMillis) {
              Optional<Slice> found =
                  segment.use(() -> search(segment, timestampMillis, fromOffset));
              if (found.isPresent()) {
                return found.get();
              }
            }
          }
          return new FileSlice(all.get(0), 0, 0, endOffset);
        });
  }

  /** The index leads straight to the batch, unless one before the offset is late enough too. */
  private static Optional<Slice> search(Segment segment, long timestampMillis, long fromOffset)
      throws IOException {
    SegmentIndex index = segment.index();
    int row =
        index.firstWhere(
            0,
            it ->
                it.position() > 0
                    && it.offset() > fromOffset
                    && it.maxTimestamp() >= timestampMillis);
    for (int maxBytes = 0; row < index.count(); maxBytes = BYTES_PER_SEARCH_STEP) {
      int position = index.row(row - 1).position();
      List<Entry> entries = segment.entriesFrom(row, maxBytes);
      List<BatchHeader> batches =
          entries.stream().flatMap(entry -> entry.batches().stream()).toList();
      entries.forEach(Entry::release);
      row += entries.size();
      for (BatchHeader batch : batches) {
        if (batch.endOffset() > fromOffset && batch.maxTimestamp() >= timestampMillis) {
          return Optional.of(
              new FileSlice(segment, position, position + batch.size(), batch.endOffset()));
        }
        position += batch.size();
      }
    }
    return Optional.empty();
  }

  /**
   * Verified entries from an index on, or rows of a compacted segment: at least one, unless no
   * segment has the first. Those of membership come without a payload. The caller releases them.
   */
  public List<Entry> entries(long fromIndex, int maxBytes) throws IOException {
    return retrying(
        () -> {
          Segment segment = log.segmentAt(fromIndex);
          return segment == null || !segment.holds(fromIndex)
              ? List.of()
              : segment.use(
                  () -> segment.entriesFrom((int) (fromIndex - segment.baseIndex()), maxBytes));
        });
  }

  /** A segment may be dropped, and its files deleted, between finding it and opening it. */
  private <T> T retrying(Segment.Use<T> read) throws IOException {
    try {
      return read.run();
    } catch (ClosedChannelException deleted) {
      return read.run();
    }
  }

  /** The position of the first wanted batch of an entry that is known to have one. */
  private static int findBatch(Segment segment, int entryStart, Predicate<BatchHeader> wanted)
      throws IOException {
    int position = entryStart;
    for (BatchHeader batch = segment.batchAt(position);
        !wanted.test(batch);
        batch = segment.batchAt(position)) {
      position += batch.size();
    }
    return position;
  }

  /** The batches that fit, of an entry that ends past the limit. */
  private static Slice partOfEntry(
      Segment segment, int start, long limit, long offset, boolean atLeastOne) throws IOException {
    int end = start;
    long nextOffset = offset;
    while (end < limit || (atLeastOne && end == start)) {
      BatchHeader batch = segment.batchAt(end);
      if ((long) end + batch.size() > limit && !(atLeastOne && end == start)) {
        break;
      }
      end += batch.size();
      nextOffset = batch.endOffset();
    }
    return new FileSlice(segment, start, end, nextOffset);
  }
}
