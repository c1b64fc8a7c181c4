package io.flotilla.cli;

import io.flotilla.cli.console.Action;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.WrongUsage;
import java.util.Set;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code flotilla completion}. */
@Command(
    name = "completion",
    description = "Print a script that makes bash or zsh complete commands and options.",
    footer = "  source <(flotilla completion)")
final class Completion implements Action {
  @Parameters(
      paramLabel = "SHELL",
      arity = "0..1",
      description = "bash or zsh; one script serves both.")
  private String shell = "bash";

  @Override
  public void run(Terminal terminal) {
    if (!Set.of("bash", "zsh").contains(shell)) {
      throw new WrongUsage("There is completion for bash and zsh, but not for " + shell);
    }
    terminal.print(AutoComplete.bash("flotilla", Flotilla.commands()));
  }
}
