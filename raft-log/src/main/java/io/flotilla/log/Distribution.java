package io.flotilla.log;

import java.util.List;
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
    List<Long> both =
        IntStream.range(0, counts.size())
            .mapToObj(i -> counts.get(i) + other.counts.get(i))
            .toList();
    return new Distribution(bounds, both, sum + other.sum);
  }
}
