package io.flotilla.log;

/**
 * Names one replicated log throughout a cluster. An id is never used again once its log is deleted.
 */
public record LogId(long value) {
  /**
   * Ids up to zero are for the few small logs that the cluster itself runs on. Such a log may use
   * the disk's reserve, so that room can be made, and its followers learn of commits at once.
   */
  public boolean isVital() {
    return value <= 0;
  }

  @Override
  public String toString() {
    return "log-" + value;
  }
}
