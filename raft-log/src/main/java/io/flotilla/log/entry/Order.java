package io.flotilla.log.entry;

import io.netty.buffer.Unpooled;
import java.util.List;

/**
 * A leader's decision about what a log keeps. It travels as an entry, so every replica carries it
 * out at the same point, and it fits one word, so a row of a segment's index can hold it.
 */
public record Order(Type type, long value) {
  public static final Order ROLL = new Order(Type.ROLL, 0);

  private static final int VALUE_BITS = 56;
  private static final List<Type> TYPES = List.of(Type.values());

  /** Stored by position in this list, so only add to its end. */
  public enum Type {
    /** Closes the open segment, of which this is the last entry. */
    ROLL,
    /** Gives up the records before an offset. */
    START,
    /** Has the records before an offset compacted. A segment ends there. */
    COMPACT,
    /** Moves tombstones one stage towards their removal, at a time of the leader's clock. */
    SETTLE
  }

  public Order {
    if (value >>> VALUE_BITS != 0) {
      throw new IllegalArgumentException("an order cannot carry " + value);
    }
  }

  public static Order of(long word) {
    return new Order(TYPES.get((int) (word >>> VALUE_BITS) - 1), word & ((1L << VALUE_BITS) - 1));
  }

  /** Never zero. */
  public long word() {
    return (TYPES.indexOf(type) + 1L) << VALUE_BITS | value;
  }

  /** Its payload needs no release. */
  public Entry toEntry(long term, long index) {
    return Entry.of(
        term, index, Entry.Kind.ORDER, Unpooled.unreleasableBuffer(Unpooled.copyLong(word())));
  }
}
