package io.flotilla.log;

/** A leader epoch, and the offset after its last record. */
public record EpochEnd(int epoch, long endOffset) {
  /** The log has no epoch at or below the one asked for, or has not reached that one yet. */
  public static final EpochEnd UNKNOWN = new EpochEnd(-1, -1);
}
