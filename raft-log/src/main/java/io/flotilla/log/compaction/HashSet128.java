package io.flotilla.log.compaction;

/** A set of 128-bit hashes, in a fixed amount of memory. */
final class HashSet128 {
  private static final int BYTES_PER_SLOT = 2 * Long.BYTES;
  private static final double LOAD = 0.8;

  /** Two words for each slot. The first is odd, or 0 while the slot is free. */
  private final long[] table;

  private int room;
  private boolean overflowed;

  /** Takes no more memory than allowed, and no more than a number of hashes needs. */
  HashSet128(int maxBytes, long maxHashes) {
    int slots = (int) Math.min(maxBytes / BYTES_PER_SLOT, (long) (maxHashes / LOAD) + 2);
    this.table = new long[2 * slots];
    this.room = (int) (slots * LOAD);
  }

  /** Returns whether the hash is new, even if there is no room to remember it. */
  boolean add(long high, long low) {
    long first = high | 1;
    int slot = 2 * Math.floorMod(low, table.length / 2);
    for (; table[slot] != 0; slot = (slot + 2) % table.length) {
      if (table[slot] == first && table[slot + 1] == low) {
        return false;
      }
    }
    if (room == 0) {
      overflowed = true;
    } else {
      room--;
      table[slot] = first;
      table[slot + 1] = low;
    }
    return true;
  }

  boolean hasOverflowed() {
    return overflowed;
  }
}
