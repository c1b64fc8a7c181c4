package io.flotilla.node.http;

import static java.util.Objects.requireNonNull;

/** A request that is not served. The client gets the status, and the message as plain text. */
public final class HttpRefusal extends RuntimeException {
  private final int status;

  /** The sentence names the cause. */
  public HttpRefusal(int status, String sentence) {
    super(sentence, null, false, false);
    this.status = status;
  }

  public int status() {
    return status;
  }

  Response toResponse() {
    return Response.text(status, requireNonNull(getMessage()));
  }
}
