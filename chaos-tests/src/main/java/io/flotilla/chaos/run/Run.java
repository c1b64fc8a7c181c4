package io.flotilla.chaos.run;

import io.flotilla.chaos.checker.Checker;
import io.flotilla.chaos.checker.Verdict;
import io.flotilla.chaos.cluster.Folders;
import io.flotilla.chaos.report.Report;
import io.flotilla.node.launch.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * A run that has ended.
 *
 * @param folder holds its history and its nodes' logs, and their data too if it is invalid
 * @param steps how much of its schedule was played
 */
public record Run(Path folder, Verdict verdict, int steps) {
  public static final String HISTORY = "history.jsonl";

  /**
   * Carries out a plan in a new folder under the given one, and leaves no process behind. An
   * interrupt ends it early, as inconclusive, and stays set.
   *
   * @param commentary gets a line for each thing that happens
   */
  public static Run of(Plan plan, Path parent, Consumer<String> commentary) throws IOException {
    Path folder = newFolder(parent, plan.name());
    Path history = folder.resolve(HISTORY);
    if (plan.subject() instanceof Subject.Own) {
      Rehearsal.holdIfNeeded(folder, commentary);
    }
    Recording recording = new Recording(plan, folder);
    try {
      recording.record(history, commentary);
      commentary.accept("Checking the history.");
      Verdict verdict = Checker.check(history);
      if (verdict.outcome() != Verdict.Outcome.INVALID) {
        new LocalCluster(folder).nodes().forEach(node -> Folders.delete(node.dataDirectory()));
      }
      return new Run(folder, verdict, recording.steps());
    } finally {
      if (recording.wasInterrupted()) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public boolean isValid() {
    return verdict.outcome() == Verdict.Outcome.VALID;
  }

  /** Adds the HTML page and the EDN history to the folder, and returns the page. */
  public Path writeReport() throws IOException {
    return Report.write(folder.resolve(HISTORY), verdict, folder);
  }

  /** Never an old folder, whose report may be the only trace of a rare bug. */
  private static Path newFolder(Path parent, String name) throws IOException {
    Path folder = parent.resolve(name);
    for (int copy = 2; Files.exists(folder); copy++) {
      folder = parent.resolve(name + "." + copy);
    }
    try {
      Files.createDirectories(parent);
      return Files.createDirectory(folder);
    } catch (IOException e) {
      throw new IOException("Cannot create the folder " + folder + " (" + e + ").", e);
    }
  }
}
