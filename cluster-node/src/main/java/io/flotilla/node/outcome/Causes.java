package io.flotilla.node.outcome;

import java.util.concurrent.CompletionException;

/** What is done to a failure before anyone is told of it. */
public final class Causes {
  private Causes() {}

  /** What a future has failed with, without the wrapping that its later stages add. */
  public static Throwable unwrap(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? unwrap(failure.getCause())
        : failure;
  }

  /** A sentence may quote a caller at any length, and a reply has room for only so much. */
  public static String shorten(String sentence, int maxChars) {
    return sentence.length() <= maxChars ? sentence : sentence.substring(0, maxChars) + "...";
  }
}
