package io.flotilla.node.traffic;

import java.util.concurrent.atomic.LongAdder;

/** Running {@link TrafficTotals}, for any thread. */
final class Flow {
  private final LongAdder recordsIn = new LongAdder();
  private final LongAdder bytesIn = new LongAdder();
  private final LongAdder recordsOut = new LongAdder();
  private final LongAdder bytesOut = new LongAdder();

  void addIn(long records, long bytes) {
    recordsIn.add(records);
    bytesIn.add(bytes);
  }

  void addOut(long records, long bytes) {
    recordsOut.add(records);
    bytesOut.add(bytes);
  }

  TrafficTotals totals() {
    return new TrafficTotals(recordsIn.sum(), bytesIn.sum(), recordsOut.sum(), bytesOut.sum());
  }
}
