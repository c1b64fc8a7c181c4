package io.flotilla.bench.cluster;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;

/** Starts other programs, with their output in a log. */
public final class Programs {
  private Programs() {}

  public static Process spawn(List<String> command, Path log) {
    try {
      return new ProcessBuilder(command)
          .redirectErrorStream(true)
          .redirectOutput(Redirect.appendTo(log.toFile()))
          .start();
    } catch (IOException e) {
      throw new BenchException(e.getMessage() + ".", e);
    }
  }

  /** Returns once the program has succeeded. */
  public static void run(List<String> command, Path log) {
    if (spawn(command, log).onExit().join().exitValue() != 0) {
      throw new BenchException("%s failed: see %s.".formatted(command.get(0), log));
    }
  }
}
