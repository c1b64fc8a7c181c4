package io.flotilla.chaos.report;

import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.HistoryReader;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * Rates and latencies over time, in a bounded number of equal buckets. An operation counts in the
 * bucket in which it ended.
 */
final class Timeline implements HistoryReader.Listener {
  private static final int MAX_BUCKETS = 400;

  /** Shorter buckets would show the rhythm of the clients' batches, and not the cluster. */
  private static final long MIN_BUCKET_MICROS = 100_000;

  private final long durationMicros;
  private final long bucketMicros;
  private final long[] failed;
  private final long[] unknown;
  private final long[] polled;
  private final List<Histogram> latencies;
  private final Long2LongMap sentMicros = new Long2LongOpenHashMap();
  private OptionalLong healedMicros = OptionalLong.empty();

  Timeline(Duration duration) {
    durationMicros = Math.max(TimeUnit.MICROSECONDS.convert(duration), MIN_BUCKET_MICROS);
    bucketMicros = Math.max(Scale.roundUp(durationMicros / MAX_BUCKETS), MIN_BUCKET_MICROS);
    int buckets = (int) (durationMicros / bucketMicros) + 1;
    failed = new long[buckets];
    unknown = new long[buckets];
    polled = new long[buckets];
    latencies = Stream.generate(() -> new Histogram(2)).limit(buckets).toList();
  }

  @Override
  public void on(long timeMicros, Event event) {
    int bucket = (int) (timeMicros / bucketMicros);
    if (event instanceof Event.Send send) {
      sentMicros.put(send.value(), timeMicros);
    } else if (event instanceof Event.SendOk ok) {
      latencies.get(bucket).recordValue(timeMicros - sentMicros.remove(ok.value()));
    } else if (event instanceof Event.SendFail fail) {
      sentMicros.remove(fail.value());
      failed[bucket]++;
    } else if (event instanceof Event.SendInfo info) {
      sentMicros.remove(info.value());
      unknown[bucket]++;
    } else if (event instanceof Event.PollOk poll) {
      poll.runs().forEach(run -> polled[bucket] += run.values().size());
    } else if (event instanceof Event.Healed) {
      healedMicros = OptionalLong.of(timeMicros);
    }
  }

  long durationMicros() {
    return durationMicros;
  }

  long bucketMicros() {
    return bucketMicros;
  }

  OptionalLong healedMicros() {
    return healedMicros;
  }

  List<Double> acknowledgedPerSecond() {
    return perSecond(latencies.stream().mapToLong(Histogram::getTotalCount).toArray());
  }

  List<Double> failedPerSecond() {
    return perSecond(failed);
  }

  List<Double> unknownPerSecond() {
    return perSecond(unknown);
  }

  List<Double> polledPerSecond() {
    return perSecond(polled);
  }

  /** A percentile of each bucket's acknowledged sends, or NaN where it has none. */
  List<Double> latencyMicros(double percentile) {
    return latencies.stream()
        .map(
            bucket ->
                bucket.getTotalCount() == 0
                    ? Double.NaN
                    : (double) Math.max(1, bucket.getValueAtPercentile(percentile)))
        .toList();
  }

  private List<Double> perSecond(long[] counts) {
    return Arrays.stream(counts).mapToObj(count -> count * 1e6 / bucketMicros).toList();
  }
}
