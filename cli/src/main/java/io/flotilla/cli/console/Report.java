package io.flotilla.cli.console;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Facts about one thing, a line each, and tables below them; or all that as one JSON object. */
public final class Report implements Result {
  private final List<List<String>> facts = new ArrayList<>();
  private final List<Table<?>> tables = new ArrayList<>();
  private final Map<String, @Nullable Object> json = new LinkedHashMap<>();

  public Report fact(String key, Object value) {
    return fact(Table.heading(key), key, value);
  }

  public Report fact(String heading, String key, Object value) {
    Cell cell = Cell.of(value);
    facts.add(List.of(heading, cell.text()));
    json.put(key, cell.json());
    return this;
  }

  public Report table(String key, Table<?> table) {
    tables.add(table);
    json.put(key, table.json());
    return this;
  }

  @Override
  public String text() {
    return Stream.concat(Stream.of(Table.aligned(facts)), tables.stream().map(Table::text))
        .filter(part -> !part.isEmpty())
        .collect(joining("\n"));
  }

  @Override
  public Map<String, @Nullable Object> json() {
    return json;
  }
}
