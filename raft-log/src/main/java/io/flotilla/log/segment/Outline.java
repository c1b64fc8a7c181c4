package io.flotilla.log.segment;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.util.concurrent.ThreadLocalRandom;

/**
 * All that is known of a segment without reading its files.
 *
 * @param baseIndex the index of its first entry, which names it. The rows of a compacted segment
 *     are no Raft entries, and count from a negative number that is drawn at random
 * @param baseOffset at or below that of its first record
 * @param count how many rows it has
 * @param firstWriteMillis when its first record was stored, by the wall clock
 * @param firstTombstone the offset of the first that a compaction left in it, or {@link
 *     #NO_TOMBSTONE}
 */
public record Outline(
    long baseIndex,
    long baseOffset,
    int count,
    EntryEnd last,
    long firstWriteMillis,
    long lastWriteMillis,
    long firstTombstone) {
  public static final long NO_TOMBSTONE = Long.MAX_VALUE;

  /** Far more rows than a compacted segment has. */
  private static final int ROW_BITS = 24;

  static Outline empty(long baseIndex, long baseOffset) {
    return new Outline(baseIndex, baseOffset, 0, EntryEnd.origin(baseOffset), 0, 0, NO_TOMBSTONE);
  }

  static long newCompactedName() {
    return (ThreadLocalRandom.current().nextLong() << ROW_BITS) | Long.MIN_VALUE;
  }

  /** Whether a segment's name, or the index of one of its rows, is that of a compacted segment. */
  public static boolean isCompacted(long index) {
    return index < 0;
  }

  public boolean isCompacted() {
    return isCompacted(baseIndex);
  }

  public long lastIndex() {
    return baseIndex + count - 1;
  }

  public long endOffset() {
    return last.offset();
  }

  public int bytes() {
    return last.position();
  }

  /** As in Kafka, records without timestamps are as old as their file's last write. */
  public long latestMillis() {
    return last.maxTimestamp() < 0 ? lastWriteMillis : last.maxTimestamp();
  }

  Outline renamed(long name) {
    return new Outline(
        name, baseOffset, count, last, firstWriteMillis, lastWriteMillis, firstTombstone);
  }

  static void write(ByteBuf out, Outline it) {
    it.last.writeTo(out.writeLong(it.baseIndex).writeLong(it.baseOffset).writeInt(it.count));
    out.writeLong(it.firstWriteMillis).writeLong(it.lastWriteMillis).writeLong(it.firstTombstone);
  }

  static Outline read(ByteBuf in) {
    return new Outline(
        in.readLong(),
        in.readLong(),
        in.readInt(),
        requireNonNull(EntryEnd.readFrom(in)),
        in.readLong(),
        in.readLong(),
        in.readLong());
  }
}
