package io.flotilla.log.store;

import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Bisection;
import io.flotilla.log.entry.Entry;
import java.util.ArrayList;
import java.util.List;

/**
 * The entries of a log that are not yet in its segments. They live in memory and in the journal,
 * and only they can be replaced.
 */
final class Tail {
  /**
   * An entry with the headers of its batches.
   *
   * @param mark the journal's just after the entry
   */
  record Slot(Entry entry, List<BatchHeader> batches, long endOffset, long mark) {}

  private final List<Slot> slots = new ArrayList<>();
  private long bytes;

  List<Slot> slots() {
    return slots;
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  long bytes() {
    return bytes;
  }

  Slot at(long index) {
    return slots.get(Math.toIntExact(index - slots.get(0).entry.index()));
  }

  long endOffset(long ifEmpty) {
    return slots.isEmpty() ? ifEmpty : slots.get(slots.size() - 1).endOffset;
  }

  int countSynced(long syncedMark) {
    return Bisection.countWhere(slots, slot -> slot.mark <= syncedMark);
  }

  /** Retains the entry. */
  void add(Entry entry, long startOffset, long mark) {
    List<BatchHeader> batches = entry.batches();
    long endOffset = batches.isEmpty() ? startOffset : batches.get(batches.size() - 1).endOffset();
    slots.add(new Slot(entry.retain(), batches, endOffset, mark));
    bytes += entry.size();
  }

  void dropFirst(int count) {
    drop(slots.subList(0, count));
  }

  void keepFirst(int count) {
    drop(slots.subList(count, slots.size()));
  }

  private void drop(List<Slot> dropped) {
    for (Slot slot : dropped) {
      bytes -= slot.entry.size();
      slot.entry.release();
    }
    dropped.clear();
  }
}
