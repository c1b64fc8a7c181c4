package io.flotilla.bench;

import io.flotilla.bench.work.Figure;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Every figure that counts, by row and side. Rows are in the order of their first figure. */
final class Results {
  record Row(String workload, Figure.Kind kind) {}

  /** Of the figures in one cell. */
  record Spread(double least, double median, double most) {}

  private final Map<Row, Map<Side, List<Double>>> rows = new LinkedHashMap<>();

  void add(String workload, Side side, Figure figure) {
    rows.computeIfAbsent(new Row(workload, figure.kind()), row -> new EnumMap<>(Side.class))
        .computeIfAbsent(side, first -> new ArrayList<>())
        .add(figure.value());
  }

  Set<Row> rows() {
    return rows.keySet();
  }

  /** Empty if the run ended before the side got to the row. */
  Optional<Spread> spread(Row row, Side side) {
    List<Double> sorted =
        rows.getOrDefault(row, Map.of()).getOrDefault(side, List.of()).stream().sorted().toList();
    int count = sorted.size();
    return count == 0
        ? Optional.empty()
        : Optional.of(
            new Spread(
                sorted.get(0),
                (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2,
                sorted.get(count - 1)));
  }
}
