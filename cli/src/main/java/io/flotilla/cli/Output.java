package io.flotilla.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The ways to print a command's result. */
enum Output {
  TABLE,
  JSON;

  /** Prints rows that each have one value for each column. */
  void print(PrintWriter out, List<String> columns, List<List<Object>> rows) {
    out.print(this == TABLE ? table(columns, rows) : json(columns, rows));
    out.flush();
  }

  private static String table(List<String> columns, List<List<Object>> rows) {
    if (rows.isEmpty()) {
      return "";
    }
    List<List<String>> lines = new ArrayList<>();
    lines.add(columns.stream().map(column -> column.toUpperCase(Locale.ROOT)).toList());
    rows.forEach(row -> lines.add(row.stream().map(String::valueOf).toList()));
    String layout =
        IntStream.range(0, columns.size())
            .map(at -> lines.stream().mapToInt(line -> line.get(at).length()).max().orElseThrow())
            .mapToObj(width -> "%-" + width + "s")
            .collect(joining("  "));
    return lines.stream()
        .map(line -> layout.formatted(line.toArray()).stripTrailing() + "\n")
        .collect(joining());
  }

  private static String json(List<String> columns, List<List<Object>> rows) {
    List<Map<String, Object>> objects = new ArrayList<>();
    for (List<Object> row : rows) {
      Map<String, Object> object = new LinkedHashMap<>();
      IntStream.range(0, columns.size()).forEach(at -> object.put(columns.get(at), row.get(at)));
      objects.add(object);
    }
    try {
      return com.fasterxml.jackson.jr.ob.JSON.std.asString(objects) + "\n";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
