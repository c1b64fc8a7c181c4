package io.flotilla.chaos.checker;

import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;

/**
 * Holds a log to the order in which each process sent to it. Only acknowledged sends count: one
 * whose outcome is unknown may still be on its way when later ones arrive.
 */
final class OrderRule {
  private OrderRule() {}

  static void judge(ObservedLog log, Sends sends, Findings findings) {
    Int2LongMap lastValues = new Int2LongOpenHashMap();
    log.forEachOffset(
        offset -> {
          long value = log.valueAt(offset);
          // A phantom or a second copy breaks a rule of its own.
          if (!sends.wasSentTo(value, log)
              || sends.readOffset(value) != offset
              || sends.state(value) != Sends.State.OK) {
            return;
          }
          int process = sends.writer(value).process();
          long before = lastValues.getOrDefault(process, value);
          lastValues.put(process, value);
          if (sends.sequence(before) > sends.sequence(value)) {
            findings.add(
                Rule.REORDERED_SENDS,
                sends.timeMicros(value),
                log.key(),
                () ->
                    "Process %s sent value %s and then %s to key %s, but they are at offsets %s and %s."
                        .formatted(
                            process, value, before, log.key(), offset, sends.readOffset(before)));
          }
        });
  }
}
