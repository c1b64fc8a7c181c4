package io.flotilla.log.compaction;

import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * The latest offset of each key, in fixed memory. Keys are known by 128 bits of their SHA-256, so
 * their length does not matter and nobody can make two collide.
 */
final class KeyMap {
  private static final int WORDS_PER_SLOT = 3;
  private static final double LOAD = 0.8;

  private final MessageDigest sha256;
  private final ByteBuffer digest;

  /** For each slot: two words of the hash, then the offset plus one, or 0 while it is free. */
  private final long[] table;

  private int room;

  /** Takes no more memory than allowed, and no more than a number of keys needs. */
  KeyMap(int maxBytes, long maxKeys) {
    int slots =
        (int) Math.min(maxBytes / (WORDS_PER_SLOT * Long.BYTES), (long) (maxKeys / LOAD) + 2);
    this.table = new long[slots * WORDS_PER_SLOT];
    this.room = (int) (slots * LOAD);
    try {
      this.sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
    this.digest = ByteBuffer.allocate(sha256.getDigestLength());
  }

  /** Returns false if the key is new and there is no room for it. */
  boolean put(ByteBuffer key, long offset) {
    int slot = find(key);
    if (table[slot + 2] == 0) {
      if (room == 0) {
        return false;
      }
      room--;
      table[slot] = digest.getLong(0);
      table[slot + 1] = digest.getLong(Long.BYTES);
    }
    table[slot + 2] = offset + 1;
    return true;
  }

  /** Returns -1 for a key that was never put. */
  long offsetOf(ByteBuffer key) {
    return table[find(key) + 2] - 1;
  }

  /** The first word of the key's slot, or of the free one where it belongs. */
  private int find(ByteBuffer key) {
    sha256.update(key.duplicate());
    try {
      sha256.digest(digest.array(), 0, digest.capacity());
    } catch (DigestException e) {
      throw new IllegalStateException("the buffer has the digest's length", e);
    }
    long high = digest.getLong(0);
    long low = digest.getLong(Long.BYTES);
    int slot = Math.floorMod(high, table.length / WORDS_PER_SLOT) * WORDS_PER_SLOT;
    while (table[slot + 2] != 0 && (table[slot] != high || table[slot + 1] != low)) {
      slot = (slot + WORDS_PER_SLOT) % table.length;
    }
    return slot;
  }
}
