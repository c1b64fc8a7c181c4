package io.flotilla.log.segment;

import io.flotilla.log.Slice;
import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Entry;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/** Finds things in a log's segments. Any thread may use it, and it may wait for the disk. */
public final class SegmentReader {
  /** Bounds the memory of one read that passes through this process. */
  private static final int MAX_VERIFIED_BYTES = 8 << 20;

  private final SegmentLog log;

  SegmentReader(SegmentLog log) {
    this.log = log;
  }

  /**
   * Whole batches of one segment, from the one that holds an offset; none at or past the end.
   *
   * @param verify whether to read them first and check their CRCs
   */
  public Slice read(long offset, int maxBytes, boolean atLeastOne, boolean verify)
      throws IOException {
    boolean pastEnd = offset >= log.endOffset();
    Segment segment = log.lastWhere(candidate -> candidate.index().origin().offset() <= offset);
    if (pastEnd) {
      return new FileSlice(segment, 0, 0, offset);
    }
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

  /** The first batch with a {@code maxTimestamp} at or after the given one, verified; or none. */
  public Slice readAtTimestamp(long timestampMillis) throws IOException {
    long endOffset = log.endOffset();
    Segment segment =
        log.lastWhere(candidate -> candidate.index().origin().maxTimestamp() < timestampMillis);
    SegmentIndex index = segment.index();
    int count = index.count();
    int first =
        index.firstWhere(0, row -> row.position() > 0 && row.maxTimestamp() >= timestampMillis);
    if (first >= count) {
      return new FileSlice(segment, 0, 0, endOffset);
    }
    segment.entries(first, first + 1).forEach(Entry::release);
    int start =
        findBatch(
            segment,
            index.row(first - 1).position(),
            batch -> batch.maxTimestamp() >= timestampMillis);
    BatchHeader batch = segment.batchAt(start);
    return new FileSlice(segment, start, start + batch.size(), batch.endOffset());
  }

  /**
   * At least one verified entry, from a stored index on. Those of membership come without a
   * payload. The caller releases them.
   */
  public List<Entry> entries(long fromIndex, int maxBytes) throws IOException {
    Segment segment = log.lastWhere(candidate -> candidate.baseIndex() <= fromIndex);
    return segment.entriesFrom(Math.toIntExact(fromIndex - segment.baseIndex()), maxBytes);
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
