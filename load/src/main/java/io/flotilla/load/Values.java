package io.flotilla.load;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The values of a load: random bytes, which no codec shrinks, behind the record's number. */
public final class Values {
  /** Larger than a batch, so that a codec finds no repeat within one. */
  private static final int POOL_BYTES = 4 << 20;

  private final byte[] pool;
  private final int size;

  Values(int size) {
    this.size = size;
    pool = new byte[POOL_BYTES + size];
    new SplittableRandom(size).nextBytes(pool);
  }

  /** The number of the record that had this value. Only values of 8 bytes or more have one. */
  public static long numberOf(byte[] value) {
    return ByteBuffer.wrap(value).getLong();
  }

  byte[] of(long number) {
    int from = (int) (number * size % POOL_BYTES);
    byte[] value = Arrays.copyOfRange(pool, from, from + size);
    if (size >= Long.BYTES) {
      ByteBuffer.wrap(value).putLong(number);
    }
    return value;
  }
}
