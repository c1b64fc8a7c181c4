package io.flotilla.chaos.history;

/**
 * An event cannot follow those before it, as when a send ends that never began. That is a flaw of
 * the history and not of the cluster. The {@link HistoryReader} adds the line.
 */
public final class InconsistentEventException extends RuntimeException {
  /** Takes a clause in lower case, with no full stop. */
  public InconsistentEventException(String problem) {
    super(problem);
  }
}
