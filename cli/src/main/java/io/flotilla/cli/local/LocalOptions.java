package io.flotilla.cli.local;

import io.flotilla.cli.console.Words;
import io.flotilla.node.launch.LocalCluster;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The option that every {@code local} command has. */
public final class LocalOptions {
  /** Where the other commands look for a local cluster too. */
  public static final Path DEFAULT_DIRECTORY = Path.of(".flotilla");

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where the nodes keep their settings, logs and data (default: .flotilla).")
  private Path directory = DEFAULT_DIRECTORY;

  Path directory() {
    return directory;
  }

  /** Whether other commands find this cluster without being told its address. */
  boolean isDefault() {
    return directory.equals(DEFAULT_DIRECTORY);
  }

  LocalCluster cluster() {
    return new LocalCluster(directory);
  }

  /** The command line that runs a {@code local} command on the same cluster, fit to be pasted. */
  String command(String verb) {
    return Words.command(
        "local " + verb + (isDefault() ? "" : " --dir " + Words.quoted(directory.toString())));
  }
}
