package io.flotilla.bench;

import io.flotilla.bench.Results.Row;
import io.flotilla.bench.Results.Spread;
import io.flotilla.bench.work.Figure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Results as Markdown. A ratio says how many times better the first side's median is. */
final class Table {
  private static final MathContext DIGITS = new MathContext(3);

  private Table() {}

  static String of(Results results, List<Side> sides) {
    List<Side> others = sides.subList(1, sides.size());
    List<String> titles = new ArrayList<>(List.of("Workload", "Figure", sides.get(0).toString()));
    others.forEach(side -> titles.addAll(List.of(side.toString(), "Times better")));
    StringBuilder table =
        new StringBuilder(line(titles)).append(line(Collections.nCopies(titles.size(), "---")));
    for (Row row : results.rows()) {
      Optional<Spread> first = results.spread(row, sides.get(0));
      List<String> cells =
          new ArrayList<>(List.of(row.workload(), row.kind().label(), cell(first)));
      for (Side side : others) {
        Optional<Spread> other = results.spread(row, side);
        cells.add(cell(other));
        cells.add(first.flatMap(one -> other.map(two -> ratio(row, one, two))).orElse(""));
      }
      table.append(line(cells));
    }
    return table.toString();
  }

  static String inOneLine(List<Figure> figures) {
    return String.join(
        "; ", figures.stream().map(it -> number(it.value()) + " " + it.kind().label()).toList());
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private static String cell(Optional<Spread> spread) {
    return spread
        .map(
            it ->
                number(it.median())
                    + (it.least() == it.most()
                        ? ""
                        : " (%s–%s)".formatted(number(it.least()), number(it.most()))))
        .orElse("");
  }

  private static String ratio(Row row, Spread first, Spread other) {
    double ratio =
        row.kind().isBetterHigher()
            ? first.median() / other.median()
            : other.median() / first.median();
    return Double.isFinite(ratio) ? String.format(Locale.ROOT, "%.2f", ratio) : "";
  }

  private static String number(double value) {
    BigDecimal rounded = new BigDecimal(value, DIGITS);
    return rounded.compareTo(BigDecimal.valueOf(1_000)) < 0
        ? rounded.stripTrailingZeros().toPlainString()
        : String.format(Locale.ROOT, "%,d", rounded.longValue());
  }
}
