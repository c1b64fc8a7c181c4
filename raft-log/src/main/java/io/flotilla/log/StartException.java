package io.flotilla.log;

/** A host cannot start or join its cluster. The message is one sentence for the operator. */
public final class StartException extends RuntimeException {
  public StartException(String message) {
    super(message);
  }

  public StartException(String message, Throwable cause) {
    super(message, cause);
  }
}
