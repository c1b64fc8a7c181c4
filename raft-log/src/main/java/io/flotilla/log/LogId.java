package io.flotilla.log;

/**
 * Names one replicated log throughout a cluster. An id is never used again once its log is deleted.
 */
public record LogId(long value) {
  @Override
  public String toString() {
    return "log-" + value;
  }
}
