package io.flotilla.log;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * What a {@link Histogram} held at one moment.
 *
 * @param bounds the highest value of each bucket, rising
 * @param counts of each bucket, and last of the values above every bound
 */
public record Distribution(List<Long> bounds, List<Long> counts, long sum) {
  public Distribution {
    bounds = List.copyOf(bounds);
    counts = List.copyOf(counts);
  }

  /** The values of both, which have the same bounds. */
  public Distribution plus(Distribution other) {
    return combine(other, 1);
  }

  /** The values that came after an earlier moment of the same histogram. */
  public Distribution minus(Distribution earlier) {
    return combine(earlier, -1);
  }

  /**
   * An estimate, which takes the values of a bucket to be spread evenly. It is at most the last
   * bound, and empty if there are no values.
   */
  public OptionalDouble quantile(double share) {
    long total = counts.stream().mapToLong(Long::longValue).sum();
    double rank = share * total;
    long floor = 0;
    for (int i = 0; i < bounds.size(); i++) {
      long count = counts.get(i);
      if (count > 0 && rank <= count) {
        return OptionalDouble.of(floor + (bounds.get(i) - floor) * rank / count);
      }
      rank -= (double) count;
      floor = bounds.get(i);
    }
    return total == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) floor);
  }

  private Distribution combine(Distribution other, int sign) {
    List<Long> both =
        IntStream.range(0, counts.size())
            .mapToObj(i -> counts.get(i) + sign * other.counts.get(i))
            .toList();
    return new Distribution(bounds, both, sum + sign * other.sum);
  }
}
