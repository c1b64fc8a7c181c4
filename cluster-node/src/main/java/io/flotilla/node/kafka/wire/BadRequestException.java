package io.flotilla.node.kafka.wire;

import org.jspecify.annotations.Nullable;

/** A request that the protocol has no reply for. Its connection is closed. */
public final class BadRequestException extends RuntimeException {
  public BadRequestException(String message) {
    this(message, null);
  }

  BadRequestException(String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
  }
}
