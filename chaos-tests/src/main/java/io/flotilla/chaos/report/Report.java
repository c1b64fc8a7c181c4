package io.flotilla.chaos.report;

import io.flotilla.chaos.checker.Verdict;
import java.io.IOException;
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
    throw new UnsupportedOperationException();
  }
}
