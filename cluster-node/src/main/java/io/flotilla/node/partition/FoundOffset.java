package io.flotilla.node.partition;

/**
 * The answer to an offset lookup.
 *
 * @param timestampMillis that of the record, or -1 if the lookup was not by time
 */
public record FoundOffset(long offset, long timestampMillis, int leaderEpoch) {
  /** No record matches. */
  public static final FoundOffset NONE = new FoundOffset(-1, -1, -1);
}
