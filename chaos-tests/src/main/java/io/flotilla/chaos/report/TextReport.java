package io.flotilla.chaos.report;

import io.flotilla.chaos.checker.Phrases;
import io.flotilla.chaos.checker.Rule;
import io.flotilla.chaos.checker.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Verdicts as plain text for a terminal. Each result ends with a line break. */
public final class TextReport {
  private static final int MAX_CASES = 2;
  private static final int MAX_DOUBTS = 8;

  private record Column(String heading, boolean numeric, Function<Verdict, String> cell) {}

  private static final List<Column> COLUMNS =
      List.of(
          new Column("SUITE", false, run -> run.header().suite()),
          new Column("ACKS", false, run -> run.header().acks().toString()),
          new Column("SEED", true, run -> Long.toString(run.header().seed())),
          count("FAULTS", run -> run.faults().size()),
          count("ACKED", run -> run.totals().acknowledged()),
          count("UNKNOWN", run -> run.totals().unknown()),
          count("LOST", Verdict::lostWrites),
          count("REUSED", run -> run.count(Rule.REUSED_OFFSET)),
          new Column("P50", true, run -> Wording.latency(run, run.totals().medianLatency())),
          new Column("P99", true, run -> Wording.latency(run, run.totals().p99Latency())),
          new Column("RECOVERY", true, Wording::recovery),
          new Column("VERDICT", false, TextReport::outcome));

  private TextReport() {}

  /** One run: its totals, each anomaly and doubt, and last, where the eye lands, its outcome. */
  public static String of(Verdict verdict) {
    List<String> lines = new ArrayList<>();
    lines.add("Run of " + Wording.run(verdict));
    for (Wording.Figure figure : Wording.figures(verdict)) {
      lines.add("  %-24s%12s".formatted(figure.name(), figure.value()));
    }
    for (Wording.Finding finding : Wording.findings(verdict)) {
      lines.add("");
      lines.add(
          "%s: %s, %s. %s"
              .formatted(finding.title(), finding.count(), finding.standing(), finding.meaning()));
      for (Wording.Case shown : finding.cases().stream().limit(MAX_CASES).toList()) {
        lines.add("  At " + shown.time() + ", " + shown.context() + ":");
        lines.add("    " + shown.text());
      }
    }
    List<String> doubts = verdict.doubts();
    if (!doubts.isEmpty()) {
      lines.add("");
      lines.add("What the run leaves open:");
      doubts.stream().limit(MAX_DOUBTS).forEach(doubt -> lines.add("  " + doubt));
      if (doubts.size() > MAX_DOUBTS) {
        lines.add("  ... and " + (doubts.size() - MAX_DOUBTS) + " more.");
      }
    }
    lines.add("");
    lines.add(verdict.outcome() + ". " + Wording.summary(verdict));
    return join(lines.stream());
  }

  /** Several runs, such as all suites or all ack levels, with one row for each. */
  public static String table(List<Verdict> verdicts) {
    List<StringBuilder> rows =
        Stream.generate(StringBuilder::new).limit(verdicts.size() + 1L).toList();
    for (Column column : COLUMNS) {
      List<String> cells =
          Stream.concat(Stream.of(column.heading()), verdicts.stream().map(column.cell())).toList();
      int width = cells.stream().mapToInt(String::length).max().orElseThrow();
      String format = "%" + (column.numeric() ? "" : "-") + width + "s  ";
      for (int row = 0; row < cells.size(); row++) {
        rows.get(row).append(format.formatted(cells.get(row)));
      }
    }
    return join(rows.stream().map(StringBuilder::toString));
  }

  private static Column count(String heading, ToLongFunction<Verdict> count) {
    return new Column(heading, true, run -> Phrases.number(count.applyAsLong(run)));
  }

  private static String outcome(Verdict verdict) {
    return verdict.outcome() == Verdict.Outcome.INVALID
        ? verdict.outcome() + ": " + Wording.brokenRules(verdict)
        : verdict.outcome().toString();
  }

  /** Text from a history may hold line breaks or a terminal's escape codes, which must not act. */
  private static String join(Stream<String> lines) {
    return lines
        .map(line -> line.replaceAll("\\p{Cc}", " ").stripTrailing() + System.lineSeparator())
        .collect(Collectors.joining());
  }
}
