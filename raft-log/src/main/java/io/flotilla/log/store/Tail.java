package io.flotilla.log.store;

import io.flotilla.log.entry.BatchHeader;
import io.flotilla.log.entry.Bisection;
import io.flotilla.log.entry.Entry;
import io.flotilla.log.entry.Order;
import io.flotilla.log.segment.SegmentLog;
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
   * @param openBytes the size of the open segment just after the entry
   * @param mark the journal's just after the entry
   */
  record Slot(Entry entry, List<BatchHeader> batches, long endOffset, long openBytes, long mark) {}

  private final List<Slot> slots = new ArrayList<>();
  private long bytes;
  private int orders;

  List<Slot> slots() {
    return slots;
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  long bytes() {
    return bytes;
  }

  boolean hasOrders() {
    return orders > 0;
  }

  Slot at(long index) {
    return slots.get(Math.toIntExact(index - slots.get(0).entry.index()));
  }

  long endOffset(SegmentLog segments) {
    return slots.isEmpty() ? segments.endOffset() : slots.get(slots.size() - 1).endOffset;
  }

  long openBytes(SegmentLog segments) {
    return slots.isEmpty() ? segments.open().bytes() : slots.get(slots.size() - 1).openBytes;
  }

  int countSynced(long syncedMark) {
    return Bisection.countWhere(slots, slot -> slot.mark <= syncedMark);
  }

  /** Retains the entry. */
  void add(Entry entry, SegmentLog segments, long mark) {
    List<BatchHeader> batches = entry.batches();
    long endOffset =
        batches.isEmpty() ? endOffset(segments) : batches.get(batches.size() - 1).endOffset();
    long openBytes =
        Order.ROLL.equals(entry.order())
            ? 0
            : openBytes(segments) + (batches.isEmpty() ? 0 : entry.size());
    slots.add(new Slot(entry.retain(), batches, endOffset, openBytes, mark));
    orders += entry.kind() == Entry.Kind.ORDER ? 1 : 0;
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
      orders -= slot.entry.kind() == Entry.Kind.ORDER ? 1 : 0;
      slot.entry.release();
    }
    dropped.clear();
  }
}
