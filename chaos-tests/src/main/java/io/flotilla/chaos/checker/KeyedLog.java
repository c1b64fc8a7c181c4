package io.flotilla.chaos.checker;

import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that was ever written to one compacted log, by offset, and the first time that each offset
 * was seen to be empty. Gaps come as they are seen, and the writes once the history has ended.
 */
final class KeyedLog {
  static final long NONE = Sends.NO_OFFSET;

  private final List<Gap> gaps = new ArrayList<>();
  private final LongTable firstGaps = new LongTable(1);
  private final LongTable values = new LongTable(1);
  private final Long2LongMap lastOffsets = new Long2LongOpenHashMap();
  private final LongSet uncertain = new LongOpenHashSet();

  /** A wild offset from a broken cluster must not take forever, so the gap ends at a limit. */
  void add(Gap gap, long limit) {
    boolean isNews = false;
    for (long offset = Math.max(0, gap.start()); offset < Math.min(gap.end(), limit); offset++) {
      if (!firstGaps.contains(offset)) {
        firstGaps.set(offset, 0, gaps.size());
        isNews = true;
      }
    }
    if (isNews) {
      gaps.add(gap);
    }
  }

  /** Adds a send, whose offset is {@link #NONE} if it may be anywhere or nowhere. */
  void add(long value, long recordKey, long offset) {
    if (offset == NONE) {
      uncertain.add(recordKey);
    } else {
      values.set(offset, 0, value);
      lastOffsets.put(recordKey, Math.max(offset, lastOffset(recordKey)));
    }
  }

  /** The first gap that was seen to cover an offset, if any. */
  @Nullable Gap gapAt(long offset) {
    return firstGaps.contains(offset) ? gaps.get((int) firstGaps.get(offset, 0)) : null;
  }

  boolean hasWriteAt(long offset) {
    return values.contains(offset);
  }

  long valueAt(long offset) {
    return values.get(offset, 0);
  }

  long lastOffset(long recordKey) {
    return lastOffsets.getOrDefault(recordKey, NONE);
  }

  /** Whether every write of a record key has a known place, so that its latest is known too. */
  boolean isCertain(long recordKey) {
    return !uncertain.contains(recordKey);
  }

  /** The offsets of all writes, in rising order. */
  LongList offsets() {
    LongList offsets = new LongArrayList();
    values.forEach(offsets::add);
    return offsets;
  }
}
