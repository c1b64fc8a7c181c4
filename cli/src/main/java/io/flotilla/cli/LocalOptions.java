package io.flotilla.cli;

import io.flotilla.node.launch.LocalCluster;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options that every {@code local} command has. */
final class LocalOptions {
  private static final Path DEFAULT_DIRECTORY = Path.of(".flotilla");

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where the nodes keep their settings, logs and data (default: .flotilla).")
  private Path directory = DEFAULT_DIRECTORY;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "table or json (default: table).")
  private Output output = Output.TABLE;

  Path directory() {
    return directory;
  }

  LocalCluster cluster() {
    return new LocalCluster(directory);
  }

  Output output() {
    return output;
  }

  /** The command line that runs a {@code local} command on the same cluster, fit to be pasted. */
  String command(String verb) {
    String program = quote(System.getProperty("flotilla.command", "flotilla"));
    String where =
        directory.equals(DEFAULT_DIRECTORY) ? "" : " --dir " + quote(directory.toString());
    return program + " local " + verb + where;
  }

  private static String quote(String word) {
    return word.matches("[\\w./:=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
