package io.flotilla.chaos.driver;

/** The cluster did not answer a question in time, as may happen during any fault. */
public final class NoAnswerException extends RuntimeException {
  NoAnswerException(RuntimeException cause) {
    super(cause.getMessage(), cause);
  }
}
