package io.flotilla.log.segment;

import java.io.IOException;

/** A segment does not hold what was written to it. */
public final class DamageException extends IOException {
  private final long segment;

  DamageException(long segment, String message) {
    super(message);
    this.segment = segment;
  }

  /** The index of the segment's first entry, which names it. */
  public long segment() {
    return segment;
  }
}
