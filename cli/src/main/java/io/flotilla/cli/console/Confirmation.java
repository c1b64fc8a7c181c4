package io.flotilla.cli.console;

import picocli.CommandLine.Option;

/** The option of every destructive command. */
public final class Confirmation {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first.")
  private boolean given;

  /** Returns only if the option was given, or a person says yes. */
  public void require(Terminal terminal, String question) {
    if (!given) {
      terminal.confirm(question);
    }
  }

  /** The same, showing the person what would be done. */
  public void require(Terminal terminal, Result plan, String question) {
    if (!given && terminal.isInteractive(Terminal.IN)) {
      terminal.err().print(plan.text());
    }
    require(terminal, question);
  }
}
