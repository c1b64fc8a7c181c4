package io.flotilla.chaos.report;

import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.history.EdnWriter;
import io.flotilla.chaos.history.HistoryReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the files that describe a run. */
public final class Report {
  private Report() {}

  /**
   * Writes {@code report.html} and {@code history.edn} into a folder, which is created if need be.
   *
   * @param history the file that the verdict was made from
   * @return the HTML page
   */
  public static Path write(Path history, Verdict verdict, Path folder) throws IOException {
    Files.createDirectories(folder);
    Timeline timeline = new Timeline(verdict.totals().duration());
    try (HistoryReader reader = HistoryReader.open(history);
        EdnWriter edn = new EdnWriter(folder.resolve("history.edn"))) {
      reader.replay(
          (timeMicros, event) -> {
            timeline.on(timeMicros, event);
            edn.on(timeMicros, event);
          });
    }
    return Files.writeString(folder.resolve("report.html"), HtmlPage.render(verdict, timeline));
  }
}
