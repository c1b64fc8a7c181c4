package io.flotilla.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HistogramTest {
  @Test
  void aValueFallsInTheFirstBucketWhoseBoundItDoesNotPass() {
    Histogram histogram = Histogram.ofSizes(1, 3);
    LongStream.of(0, 1, 2, 4, 17).forEach(histogram::record);

    assertThat(histogram.snapshot().plus(histogram.snapshot()))
        .isEqualTo(new Distribution(List.of(1L, 4L, 16L), List.of(4L, 4L, 0L, 2L), 48));
  }

  @Test
  void quantilesOfAnIntervalAreEstimatedWithinTheirBuckets() {
    List<Long> bounds = List.of(10L, 20L, 50L);
    Distribution earlier = new Distribution(bounds, List.of(7L, 0L, 0L, 0L), 35);
    Distribution since = new Distribution(bounds, List.of(7L, 8L, 1L, 1L), 300).minus(earlier);
    assertThat(since.quantile(0.4)).hasValue(15);
    assertThat(since.quantile(0.85)).hasValue(35);
    assertThat(since.quantile(0.99)).hasValue(50);
    assertThat(earlier.minus(earlier).quantile(0.5)).isEmpty();
  }
}
