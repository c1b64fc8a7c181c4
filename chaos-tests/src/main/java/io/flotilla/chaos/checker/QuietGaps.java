package io.flotilla.chaos.checker;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The stretches with no fault that come before one. Each must see an acknowledged write, or the
 * fault that follows had nothing new to lose.
 */
final class QuietGaps {
  /** The fault that ends each gap that has had no write yet, by the gap's start. */
  private final TreeMap<Long, Fault> idle = new TreeMap<>();

  /** Takes the faults in the order of their starts. */
  QuietGaps(List<Fault> faults) {
    long quietFromMicros = 0;
    for (Fault fault : faults) {
      if (fault.startMicros() >= quietFromMicros) {
        idle.put(quietFromMicros, fault);
      }
      quietFromMicros = Math.max(quietFromMicros, fault.stopMicros());
    }
  }

  void noteWrite(long timeMicros) {
    Map.Entry<Long, Fault> gap = idle.floorEntry(timeMicros);
    if (gap != null && timeMicros <= gap.getValue().startMicros()) {
      idle.remove(gap.getKey());
    }
  }

  void judge(Findings findings) {
    idle.forEach(
        (startMicros, next) ->
            findings.doubt(
                "No write was acknowledged from %s until %s at %s."
                    .formatted(
                        Phrases.seconds(startMicros),
                        next.label(),
                        Phrases.seconds(next.startMicros()))));
  }
}
