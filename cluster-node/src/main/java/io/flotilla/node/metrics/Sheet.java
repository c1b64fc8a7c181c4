package io.flotilla.node.metrics;

import io.flotilla.log.Distribution;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The node's own series for one scrape. They are written down afresh each time, and not registered
 * as meters, so a series ends with its topic, group or leadership, and costs nothing in between.
 */
final class Sheet {
  static final double NANOS_PER_SECOND = 1e9;

  private static final String PREFIX = "flotilla_";

  /** The series of one metric. */
  interface Family<V> {
    void add(Labels labels, V value);
  }

  private final List<Supplier<MetricSnapshot>> families = new ArrayList<>();

  Family<Number> gauge(String name, String help) {
    GaugeSnapshot.Builder family = GaugeSnapshot.builder().name(PREFIX + name).help(help);
    families.add(family::build);
    return (labels, value) ->
        family.dataPoint(new GaugeDataPointSnapshot(value.doubleValue(), labels, null));
  }

  void gauge(String name, String help, Number value) {
    gauge(name, help).add(Labels.EMPTY, value);
  }

  /** Its name gets the ending {@code _total}. */
  Family<Long> counter(String name, String help) {
    CounterSnapshot.Builder family = CounterSnapshot.builder().name(PREFIX + name).help(help);
    families.add(family::build);
    return (labels, value) ->
        family.dataPoint(new CounterDataPointSnapshot(value.doubleValue(), labels, null, 0));
  }

  void counter(String name, String help, long value) {
    counter(name, help).add(Labels.EMPTY, value);
  }

  /** The divisor brings the values to the unit in the name. */
  Family<Distribution> histogram(String name, String help, double divisor) {
    HistogramSnapshot.Builder family = HistogramSnapshot.builder().name(PREFIX + name).help(help);
    families.add(family::build);
    return (labels, value) -> {
      List<Double> bounds =
          Stream.concat(
                  value.bounds().stream().map(bound -> bound.doubleValue() / divisor),
                  Stream.of(Double.POSITIVE_INFINITY))
              .toList();
      family.dataPoint(
          HistogramDataPointSnapshot.builder()
              .labels(labels)
              .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, value.counts()))
              .sum((double) value.sum() / divisor)
              .build());
    };
  }

  MetricSnapshots toSnapshots() {
    return new MetricSnapshots(families.stream().map(Supplier::get).toList());
  }
}
