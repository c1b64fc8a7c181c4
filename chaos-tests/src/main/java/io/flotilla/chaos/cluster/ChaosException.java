package io.flotilla.chaos.cluster;

/** The test cannot go on. The message is one sentence for the user. */
public final class ChaosException extends RuntimeException {
  public ChaosException(String message) {
    super(message);
  }

  public ChaosException(String message, Throwable cause) {
    super(message, cause);
  }
}
