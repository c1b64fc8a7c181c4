package io.flotilla.cli;

import io.flotilla.cli.console.Action;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.WrongUsage;
import picocli.CommandLine.Command;

/** The help of {@code flotilla warm-up}. The launcher does the work, as it alone knows the JVM. */
@Command(
    name = "warm-up",
    description = {
      "Archive Flotilla's classes, so that nodes and commands start sooner.",
      "Run it after installing or updating Flotilla or Java. The archive goes beside the jars or,"
          + " if that folder is not yours to write, into ~/.cache/flotilla."
    },
    footer = "  flotilla warm-up")
final class WarmUp implements Action {
  @Override
  public void run(Terminal terminal) {
    throw new WrongUsage("warm-up takes no options, and works only through bin/flotilla");
  }
}
