package io.flotilla.chaos.report;

import io.flotilla.chaos.checker.Anomaly;
import io.flotilla.chaos.checker.Fault;
import io.flotilla.chaos.checker.Phrases;
import io.flotilla.chaos.checker.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * Lays out one picture with one time axis: a lane for each kind of fault and of anomaly, then
 * throughput, then latency. It yields only positions and texts; the template draws them.
 */
final class Chart {
  private static final int LEFT = 150;
  private static final int RIGHT = 1040;
  private static final int LANE_HEIGHT = 20;
  private static final int PANEL_HEIGHT = 170;
  private static final int PANEL_HEADING_HEIGHT = 44;
  private static final int TIME_AXIS_HEIGHT = 22;
  private static final int CHARACTER_WIDTH = 7;

  /** Everything that the template draws. */
  record Picture(
      int left,
      int right,
      int height,
      List<Lane> lanes,
      List<Bar> bars,
      List<Tick> times,
      List<Double> healings,
      List<Panel> panels) {}

  record Lane(String name, int y, List<Bar> bars, List<Mark> marks) {}

  /** A fault, which is labelled with its nodes where they fit. */
  record Bar(double x, double width, String nodes, boolean seen, String description) {}

  /** A moment with cases of an anomaly. */
  record Mark(long x, boolean fails) {}

  record Tick(double at, String label) {}

  record Panel(String title, int y, int height, List<Tick> ticks, List<Line> lines) {}

  record Line(String name, String style, int legendX, String path) {}

  private record Series(String name, String style, List<Double> amounts) {}

  private final Verdict verdict;
  private final Timeline timeline;
  private final Scale time;

  Chart(Verdict verdict, Timeline timeline) {
    this.verdict = verdict;
    this.timeline = timeline;
    this.time = Scale.exact(timeline.durationMicros(), 12);
  }

  Picture layOut() {
    List<Lane> lanes = lanes();
    int throughputY = lanes.size() * LANE_HEIGHT + PANEL_HEADING_HEIGHT;
    int latencyY = throughputY + PANEL_HEIGHT + TIME_AXIS_HEIGHT + PANEL_HEADING_HEIGHT;
    return new Picture(
        LEFT,
        RIGHT,
        latencyY + PANEL_HEIGHT + TIME_AXIS_HEIGHT,
        lanes,
        verdict.faults().stream().map(this::bar).toList(),
        time.ticks().stream()
            .map(at -> new Tick(x(at), at == 0 ? "0" : Wording.duration(at)))
            .toList(),
        timeline.healedMicros().stream().mapToObj(this::x).toList(),
        List.of(throughput(throughputY), latency(latencyY)));
  }

  private List<Lane> lanes() {
    List<Lane> lanes = new ArrayList<>();
    for (String name : verdict.faults().stream().map(Fault::name).distinct().toList()) {
      List<Bar> bars =
          verdict.faults().stream()
              .filter(fault -> fault.name().equals(name))
              .map(this::bar)
              .toList();
      lanes.add(new Lane(shorten(name), lanes.size() * LANE_HEIGHT, bars, List.of()));
    }
    for (Anomaly anomaly : verdict.anomalies()) {
      boolean fails = verdict.breaksPromise(anomaly);
      List<Mark> marks =
          anomaly.timesMicros().stream()
              .map(at -> new Mark(Math.round(x(at)), fails))
              .distinct()
              .toList();
      lanes.add(new Lane(anomaly.rule().title(), lanes.size() * LANE_HEIGHT, List.of(), marks));
    }
    return lanes;
  }

  private Bar bar(Fault fault) {
    double x = x(fault.startMicros());
    double width = tenths(Math.max(2, x(fault.stopMicros()) - x));
    String nodes = fault.nodes().stream().map(String::valueOf).collect(Collectors.joining(","));
    boolean fits = (nodes.length() + 0.5) * CHARACTER_WIDTH < width;
    String description = fault.label() + " at " + Phrases.seconds(fault.startMicros());
    return new Bar(x, width, fits ? nodes : "", fault.seen(), description);
  }

  private Panel throughput(int y) {
    List<Series> series =
        List.of(
            new Series("polled", "faint", timeline.polledPerSecond()),
            new Series("refused", "refused", timeline.failedPerSecond()),
            new Series("unknown", "unknown", timeline.unknownPerSecond()),
            new Series("acknowledged", "main", timeline.acknowledgedPerSecond()));
    double max = series.stream().flatMapToDouble(Chart::known).max().orElse(0);
    return panel("Records per second", y, Scale.linear(max, 5), Phrases::number, series);
  }

  private Panel latency(int y) {
    Series max = new Series("maximum", "faint", timeline.latencyMicros(100));
    Series p99 = new Series("p99", "tail", timeline.latencyMicros(99));
    Series median = new Series("median", "main", timeline.latencyMicros(50));
    Scale scale =
        Scale.logarithmic(known(median).min().orElse(1000), known(max).max().orElse(1000));
    return panel(
        "Latency of acknowledged sends", y, scale, Wording::duration, List.of(max, p99, median));
  }

  /** Later series are drawn on top, and come first in the legend. */
  private Panel panel(
      String title, int y, Scale scale, LongFunction<String> label, List<Series> series) {
    List<Line> lines = new ArrayList<>();
    int legendX = RIGHT;
    for (Series one : series) {
      legendX -= (one.name().length() + 5) * CHARACTER_WIDTH;
      lines.add(new Line(one.name(), one.style(), legendX, path(one.amounts(), scale)));
    }
    List<Tick> ticks =
        scale.ticks().stream().map(at -> new Tick(y(scale, (double) at), label.apply(at))).toList();
    return new Panel(title, y, PANEL_HEIGHT, ticks, lines);
  }

  /** The line breaks where a bucket has no amount. Each piece starts with a dot, to be visible. */
  private String path(List<Double> amounts, Scale scale) {
    StringBuilder path = new StringBuilder();
    for (int bucket = 0; bucket < amounts.size(); bucket++) {
      if (!Double.isNaN(amounts.get(bucket))) {
        long middleMicros = bucket * timeline.bucketMicros() + timeline.bucketMicros() / 2;
        String point = Math.min(RIGHT, x(middleMicros)) + " " + y(scale, amounts.get(bucket));
        boolean starts = bucket == 0 || Double.isNaN(amounts.get(bucket - 1));
        path.append(starts ? "M" + point + "h0" : "L" + point);
      }
    }
    return path.toString();
  }

  private double x(long timeMicros) {
    return tenths(LEFT + (RIGHT - LEFT) * time.fraction().applyAsDouble((double) timeMicros));
  }

  private static double y(Scale scale, double amount) {
    return tenths(PANEL_HEIGHT * (1 - scale.fraction().applyAsDouble(amount)));
  }

  private static DoubleStream known(Series series) {
    return series.amounts().stream().mapToDouble(Double::doubleValue).filter(Double::isFinite);
  }

  private static String shorten(String name) {
    int room = LEFT / CHARACTER_WIDTH;
    return name.codePointCount(0, name.length()) <= room
        ? name
        : name.substring(0, name.offsetByCodePoints(0, room - 1)) + "…";
  }

  private static double tenths(double position) {
    return Math.round(position * 10) / 10.0;
  }
}
