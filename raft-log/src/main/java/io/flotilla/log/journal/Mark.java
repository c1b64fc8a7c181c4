package io.flotilla.log.journal;

/**
 * A place in the journal as one number: a file's generation, then a position in it. Marks only
 * rise, and no two records ever have the same one.
 */
final class Mark {
  private Mark() {}

  static long of(int generation, long position) {
    return ((long) generation << 32) + position;
  }

  static int generation(long mark) {
    return (int) (mark >>> 32);
  }

  static long position(long mark) {
    return mark & 0xffff_ffffL;
  }
}
