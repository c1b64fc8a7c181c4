package io.flotilla.cli.console;

/** A command whose arguments have been parsed. It fails by throwing, and else has succeeded. */
public interface Action {
  void run(Terminal terminal);
}
