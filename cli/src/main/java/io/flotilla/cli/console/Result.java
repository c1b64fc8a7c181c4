package io.flotilla.cli.console;

/** What a command has to show. */
public sealed interface Result permits Table, Report {
  /** Whole lines for a person; none if there is nothing to show. */
  String text();

  /** Maps, lists and plain values. */
  Object json();
}
