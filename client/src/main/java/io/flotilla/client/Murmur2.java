package io.flotilla.client;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Appleby's 32-bit MurmurHash2, with the seed that Kafka uses for keys. */
final class Murmur2 {
  private static final int SEED = 0x9747b28c;
  private static final int MULTIPLIER = 0x5bd1e995;

  private Murmur2() {}

  static int hash(byte[] key) {
    ByteBuffer bytes = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
    int hash = SEED ^ key.length;
    while (bytes.remaining() >= Integer.BYTES) {
      int word = bytes.getInt() * MULTIPLIER;
      hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
    }
    if (bytes.hasRemaining()) {
      for (int shift = 0; bytes.hasRemaining(); shift += Byte.SIZE) {
        hash ^= Byte.toUnsignedInt(bytes.get()) << shift;
      }
      hash *= MULTIPLIER;
    }
    hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
    return hash ^ (hash >>> 15);
  }
}
