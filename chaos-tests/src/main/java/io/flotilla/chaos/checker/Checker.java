package io.flotilla.chaos.checker;

import java.io.IOException;
import java.nio.file.Path;

/** Judges a history by the promise of its ack level. */
public final class Checker {
  private Checker() {}

  /**
   * Reads a history once, and judges it.
   *
   * @throws IOException if the file is missing or malformed; the message is a sentence for the user
   */
  public static Verdict check(Path history) throws IOException {
    throw new UnsupportedOperationException();
  }
}
