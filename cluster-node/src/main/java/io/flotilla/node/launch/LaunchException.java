package io.flotilla.node.launch;

/** A node's process cannot be started or stopped. The message is one sentence for the operator. */
public final class LaunchException extends RuntimeException {
  LaunchException(String message) {
    super(message);
  }

  LaunchException(String message, Throwable cause) {
    super(message, cause);
  }
}
