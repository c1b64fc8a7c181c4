package io.flotilla.log.replica;

import io.flotilla.log.LogPolicy;
import io.flotilla.log.entry.Bisection;
import io.flotilla.log.entry.Order;
import io.flotilla.log.segment.Outline;
import io.flotilla.log.store.Limits;
import java.util.ArrayList;
import java.util.List;

/**
 * What a leader's log holds at one moment, and the orders that its policy calls for. The rules are
 * Kafka's.
 *
 * @param segments the oldest first, up to the open one
 * @param compactedOffset how far this replica has compacted
 */
record Holdings(
    LogPolicy policy, Limits limits, List<Outline> segments, long compactedOffset, long nowMillis) {

  /** Whether the open segment has been written to for too long. */
  static boolean isOverdue(Outline open, LogPolicy policy, long nowMillis) {
    LogPolicy.Compaction compaction = policy.compaction();
    long limit =
        Math.min(
            policy.segmentMillis(),
            compaction == null ? Long.MAX_VALUE : compaction.maxLagMillis());
    return open.bytes() > 0 && nowMillis - open.firstWriteMillis() > limit;
  }

  /** Where the log has to start: segments go whole and in order, the open one too. */
  long retainedOffset() {
    long bytes = bytesOf(segments);
    long offset = limits.startOffset();
    for (Outline segment : segments) {
      bytes -= segment.bytes();
      boolean tooOld =
          policy.retentionMillis() >= 0
              && nowMillis - segment.latestMillis() > policy.retentionMillis();
      boolean tooMuch = policy.retentionBytes() >= 0 && bytes >= policy.retentionBytes();
      if (!tooOld && !tooMuch) {
        break;
      }
      offset = Math.max(offset, segment.endOffset());
    }
    return offset;
  }

  /**
   * The next steps of compaction, once this replica has carried out the last.
   *
   * @param followedIndex what comes after it stays as it is, since a follower is still fetching it
   */
  List<Order> compactionOrders(long followedIndex) {
    LogPolicy.Compaction compaction = policy.compaction();
    List<Outline> closed = segments.subList(0, segments.size() - 1);
    int compacted = Bisection.countWhere(closed, it -> it.endOffset() <= compactedOffset);
    long prefixIndex =
        segments.get(Bisection.countWhere(segments, Outline::isCompacted)).baseIndex() - 1;
    if (compaction == null
        || compactedOffset < limits.compactOffset()
        || followedIndex < prefixIndex) {
      return List.of();
    }
    List<Order> orders = new ArrayList<>();
    if (limits.tombstoneOffset() < limits.settledOffset()
        ? nowMillis - limits.settledMillis() >= compaction.tombstoneMillis()
        : limits.settledOffset() < limits.compactOffset()) {
      orders.add(new Order(Order.Type.SETTLE, Math.max(0, nowMillis)));
    }
    List<Outline> dirty =
        closed.stream()
            .skip(compacted)
            .takeWhile(
                it ->
                    it.lastIndex() <= followedIndex
                        && (compaction.minLagMillis() == 0
                            || nowMillis - it.latestMillis() >= compaction.minLagMillis()))
            .toList();
    long dirtyBytes = bytesOf(dirty);
    if (!dirty.isEmpty()
        && (dirtyBytes
                >= compaction.minDirtyRatio()
                    * (double) (dirtyBytes + bytesOf(closed.subList(0, compacted)))
            || nowMillis - dirty.get(0).firstWriteMillis() > compaction.maxLagMillis())) {
      orders.add(new Order(Order.Type.COMPACT, dirty.get(dirty.size() - 1).endOffset()));
    }
    return orders;
  }

  private static long bytesOf(List<Outline> some) {
    return some.stream().mapToLong(Outline::bytes).sum();
  }
}
