package io.flotilla.chaos.cli;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.checker.Checker;
import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.report.Report;
import io.flotilla.chaos.report.TextReport;
import io.flotilla.chaos.run.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Check a history again. Exits 0 only if it is valid.")
final class CheckCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Parameters(paramLabel = "HISTORY", description = "A history.jsonl, or the folder of a run.")
  private @Nullable Path path;

  @Option(names = "--report", paramLabel = "DIR", description = "Also write the report here.")
  private @Nullable Path reportFolder;

  @Override
  public Integer call() throws IOException {
    Path given = requireNonNull(path);
    Path history = Files.isDirectory(given) ? given.resolve(Run.HISTORY) : given;
    Verdict verdict = Checker.check(history);
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    out.printf("%s", TextReport.of(verdict));
    if (reportFolder != null) {
      out.println("Report: " + Report.write(history, verdict, reportFolder));
    }
    return Chaos.exitCode(verdict.outcome() == Verdict.Outcome.VALID);
  }
}
