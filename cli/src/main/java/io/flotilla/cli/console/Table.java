package io.flotilla.cli.console;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row for each item: aligned under capital headings, or as a JSON array of objects. */
public final class Table<T> implements Result {
  private record Column(@Nullable String heading, String key, List<Cell> cells) {}

  private final List<T> items;
  private final List<Column> columns = new ArrayList<>();

  private Table(List<T> items) {
    this.items = items;
  }

  public static <T> Table<T> of(Collection<T> items) {
    return new Table<>(List.copyOf(items));
  }

  /** Adds a column whose heading follows from its key: {@code log_end} is under LOG-END. */
  public Table<T> column(String key, Function<T, ?> value) {
    return column(heading(key), key, value);
  }

  public Table<T> column(@Nullable String heading, String key, Function<T, ?> value) {
    columns.add(
        new Column(heading, key, items.stream().map(item -> Cell.of(value.apply(item))).toList()));
    return this;
  }

  /** Adds a value that only JSON has room for. */
  public Table<T> detail(String key, Function<T, ?> value) {
    return column(null, key, value);
  }

  @Override
  public String text() {
    if (items.isEmpty()) {
      return "";
    }
    List<Column> shown = columns.stream().filter(column -> column.heading() != null).toList();
    List<List<String>> lines = new ArrayList<>();
    lines.add(shown.stream().map(Column::heading).toList());
    IntStream.range(0, items.size())
        .forEach(row -> lines.add(shown.stream().map(it -> it.cells().get(row).text()).toList()));
    return aligned(lines);
  }

  @Override
  public List<Map<String, @Nullable Object>> json() {
    return IntStream.range(0, items.size()).mapToObj(this::object).toList();
  }

  private Map<String, @Nullable Object> object(int row) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    columns.forEach(column -> object.put(column.key(), column.cells().get(row).json()));
    return object;
  }

  static String heading(String key) {
    return key.toUpperCase(Locale.ROOT).replace('_', '-');
  }

  static String aligned(List<List<String>> lines) {
    String layout =
        IntStream.range(0, lines.get(0).size())
            .map(at -> lines.stream().mapToInt(line -> line.get(at).length()).max().orElseThrow())
            .mapToObj(width -> "%-" + width + "s")
            .collect(joining("  "));
    return lines.stream()
        .map(line -> layout.formatted(line.toArray()).stripTrailing() + "\n")
        .collect(joining());
  }
}
