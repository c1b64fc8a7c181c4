package io.flotilla.chaos.report;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;

/**
 * An axis of a chart.
 *
 * @param ticks the round amounts that get a label
 * @param fraction where an amount lies, from 0 at the axis's start to 1 at its end
 */
record Scale(List<Long> ticks, DoubleUnaryOperator fraction) {
  /** From zero to exactly {@code max}. */
  static Scale exact(long max, int maxSteps) {
    long step = roundUp(max / maxSteps);
    return new Scale(
        LongStream.rangeClosed(0, max / step).mapToObj(tick -> tick * step).toList(),
        amount -> amount / max);
  }

  /** From zero to the first tick at or above {@code max}. */
  static Scale linear(double max, int maxSteps) {
    long step = roundUp((long) Math.ceil(max / maxSteps));
    long top = Math.max(1, (long) Math.ceil(max / step)) * step;
    return new Scale(
        LongStream.rangeClosed(0, top / step).mapToObj(tick -> tick * step).toList(),
        amount -> amount / top);
  }

  /** Whole powers of ten that enclose a range of amounts, none of them below one. */
  static Scale logarithmic(double min, double max) {
    long low = (long) Math.floor(Math.log10(min));
    long high = Math.max(low + 1, (long) Math.ceil(Math.log10(max)));
    return new Scale(
        LongStream.rangeClosed(low, high)
            .mapToObj(power -> (long) Math.pow(10, (double) power))
            .toList(),
        amount -> (Math.log10(amount) - low) / (high - low));
  }

  /** The least of 1, 2, 5, 10, 20, 50 and so on that is at least {@code amount}. */
  static long roundUp(long amount) {
    for (long power = 1; ; power *= 10) {
      for (long factor : new long[] {1, 2, 5}) {
        if (factor * power >= amount) {
          return factor * power;
        }
      }
    }
  }
}
