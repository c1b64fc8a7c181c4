package io.flotilla.chaos.checker;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * Rows of longs under long ids. Neighbouring ids share a page, so ids that count up, as values and
 * offsets do, cost little more than their columns. A wild id from a broken cluster costs one page.
 */
final class LongTable {
  private static final int PAGE_BITS = 5;
  private static final int PAGE_ROWS = 1 << PAGE_BITS;

  /** The first word of a page has a bit for each row that exists. */
  private static final int PRESENT = 0;

  private final Long2ObjectMap<long[]> pages = new Long2ObjectOpenHashMap<>();
  private final int columns;

  LongTable(int columns) {
    this.columns = columns;
  }

  boolean contains(long id) {
    long[] page = pages.get(id >> PAGE_BITS);
    return page != null && (page[PRESENT] & (1L << row(id))) != 0;
  }

  /** A column of a row that exists. */
  long get(long id, int column) {
    return pages.get(id >> PAGE_BITS)[cell(id, column)];
  }

  /** Sets a column, and creates its row if need be. */
  void set(long id, int column, long word) {
    long[] page = pages.get(id >> PAGE_BITS);
    if (page == null) {
      page = new long[1 + PAGE_ROWS * columns];
      pages.put(id >> PAGE_BITS, page);
    }
    page[PRESENT] |= 1L << row(id);
    page[cell(id, column)] = word;
  }

  /** Visits the ids in rising order. */
  void forEach(LongConsumer visitor) {
    long[] numbers = pages.keySet().toLongArray();
    Arrays.sort(numbers);
    for (long number : numbers) {
      for (long rows = pages.get(number)[PRESENT]; rows != 0; rows &= rows - 1) {
        visitor.accept((number << PAGE_BITS) + Long.numberOfTrailingZeros(rows));
      }
    }
  }

  private int cell(long id, int column) {
    return 1 + row(id) * columns + column;
  }

  private static int row(long id) {
    return (int) (id & (PAGE_ROWS - 1));
  }
}
