package io.flotilla.load;

/**
 * What to send.
 *
 * @param recordBytes the size of each value
 * @param perSecond the rate at which records are due, or {@link #FLAT_OUT}
 */
public record Load(long records, int recordBytes, long perSecond) {
  /** Each record is due as soon as the target has taken the one before. */
  public static final long FLAT_OUT = 0;

  public Load {
    if (records < 0 || recordBytes < 0 || perSecond < 0) {
      throw new IllegalArgumentException("A load's count, size and rate cannot be negative.");
    }
  }
}
