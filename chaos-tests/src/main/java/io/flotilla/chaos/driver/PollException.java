package io.flotilla.chaos.driver;

import java.util.Map;

/** A poll met a damaged batch or a position that the log lacks, or its member has no place. */
public final class PollException extends RuntimeException {
  private final Map<Integer, Long> refused;
  private final boolean truncated;

  PollException(RuntimeException cause, Map<Integer, Long> refused, boolean truncated) {
    super(cause.toString(), cause);
    this.refused = refused;
    this.truncated = truncated;
  }

  /** The position in each key that is out of range. */
  public Map<Integer, Long> refused() {
    return refused;
  }

  /** Whether a start offset that has moved would explain it. */
  public boolean mayBeDeletion() {
    return !refused.isEmpty() && !truncated;
  }
}
