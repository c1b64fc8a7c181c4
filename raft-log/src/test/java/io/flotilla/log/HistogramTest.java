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
}
