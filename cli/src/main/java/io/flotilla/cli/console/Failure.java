package io.flotilla.cli.console;

/**
 * Ends a command with status 1. The message names the cause and, if there is one, the next step.
 */
public final class Failure extends RuntimeException {
  public Failure(String sentence) {
    super(sentence);
  }

  public Failure(String sentence, Throwable cause) {
    super(sentence, cause);
  }
}
