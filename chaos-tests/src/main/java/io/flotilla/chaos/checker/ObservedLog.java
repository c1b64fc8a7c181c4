package io.flotilla.chaos.checker;

import java.util.function.LongConsumer;

/** One key's log as readers saw it: the value last read at each offset, and the final read. */
final class ObservedLog {
  private static final long NOT_BEGUN = Long.MAX_VALUE;

  private final int key;
  private final LongTable values = new LongTable(1);
  private long end;
  private long endBeforeFinalRead;
  private long finalReadMicros = NOT_BEGUN;
  private long finalEnd;
  private boolean complete;

  ObservedLog(int key) {
    this.key = key;
  }

  int key() {
    return key;
  }

  boolean wasRead(long offset) {
    return values.contains(offset);
  }

  /** The value at an offset that was read. */
  long valueAt(long offset) {
    return values.get(offset, 0);
  }

  boolean holds(long offset, long value) {
    return wasRead(offset) && valueAt(offset) == value;
  }

  /** Whether the log holds a value at an offset, and the final read has not shown it to be gone. */
  boolean keeps(long offset, long value) {
    return holds(offset, value) && !(offset >= finalEnd && offset < vanishedEnd());
  }

  void put(long offset, long value) {
    values.set(offset, 0, value);
    end = Math.max(end, offset + 1);
  }

  /** Visits the offsets that were read, in rising order. */
  void forEachOffset(LongConsumer visitor) {
    values.forEach(visitor);
  }

  /** Notes that the final read has come as far as an offset. */
  void advanceFinalRead(long timeMicros, long offset) {
    if (finalReadMicros == NOT_BEGUN) {
      finalReadMicros = timeMicros;
      endBeforeFinalRead = end;
    }
    finalEnd = Math.max(finalEnd, offset);
  }

  void endFinalRead(long timeMicros, boolean reachedEnd) {
    advanceFinalRead(timeMicros, 0);
    complete |= reachedEnd;
  }

  /** When the final read was first heard of, which is after every other time if it never was. */
  long finalReadMicros() {
    return finalReadMicros;
  }

  /** The offset that the final read came to. */
  long finalEnd() {
    return finalEnd;
  }

  boolean isComplete() {
    return complete;
  }

  /** The offsets from {@link #finalEnd} and below this one were in the log, and no longer are. */
  long vanishedEnd() {
    return complete ? Math.max(finalEnd, endBeforeFinalRead) : finalEnd;
  }
}
