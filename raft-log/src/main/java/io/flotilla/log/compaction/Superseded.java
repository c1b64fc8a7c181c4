package io.flotilla.log.compaction;

import io.flotilla.log.segment.Scratch;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records that a later one of the same key supersedes, in fixed memory and linear time.
 *
 * <ol>
 *   <li>Each record's hash and offset go on one of many piles, by its hash, oldest first.
 *   <li>Each pile is taken down, newest first. The offset of a hash that has been seen goes on
 *       another pile, which so ends with its lowest on top.
 *   <li>The tops of those are merged, as the records are asked about in order.
 * </ol>
 *
 * <p>Keys are known by 16 bytes of their SHA-256, so their length does not matter and nobody can
 * make two collide.
 */
final class Superseded {
  private static final int PILES = 1024;
  private static final int WORDS_PER_RECORD = 3;
  private static final int RECORDS_PER_STEP = 1 << 15;

  private record Top(long offset, Pile rest) {}

  private final Scratch file;
  private final int halfBytes;
  private final MessageDigest sha256;
  private final List<Pile> records = new ArrayList<>();
  private final Queue<Top> tops = new PriorityQueue<>(Comparator.comparingLong(Top::offset));
  private @Nullable HashSet128 seen;
  private Pile found;
  private boolean complete = true;

  /** Half of the memory goes to the tops of the piles, and half to the hashes of one pile. */
  Superseded(Scratch file, int bufferBytes) {
    this.file = file;
    this.halfBytes = bufferBytes / 2;
    try {
      this.sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
    Stream.generate(this::newPile).limit(PILES).forEach(records::add);
    this.found = newPile();
  }

  private Pile newPile() {
    return new Pile(file, halfBytes / PILES);
  }

  /** First, for each record in order. */
  void add(ByteBuffer key, long offset) {
    sha256.update(key.duplicate());
    ByteBuffer hash = ByteBuffer.wrap(sha256.digest());
    Pile pile = records.get(Math.floorMod(hash.getInt(), PILES));
    pile.push(offset);
    pile.push(hash.getLong());
    pile.push(hash.getLong());
  }

  /** Then, until it returns false. */
  boolean sortSome() {
    for (int budget = RECORDS_PER_STEP; budget > 0 && !records.isEmpty(); ) {
      Pile pile = records.get(records.size() - 1);
      if (seen == null) {
        seen = new HashSet128(halfBytes, pile.size() / WORDS_PER_RECORD);
      }
      for (; budget > 0 && pile.size() > 0; budget--) {
        boolean isLatest = seen.add(pile.pop(), pile.pop());
        long offset = pile.pop();
        if (!isLatest) {
          found.push(offset);
        }
      }
      if (pile.size() == 0) {
        complete &= !seen.hasOverflowed();
        seen = null;
        records.remove(records.size() - 1);
        offerTopOf(found);
        found = newPile();
      }
    }
    return !records.isEmpty();
  }

  /**
   * False if there were too many keys, so that it may miss some records. It never names a wrong
   * one.
   */
  boolean isComplete() {
    return complete;
  }

  /** Last, for rising offsets. */
  boolean contains(long offset) {
    return nextFrom(offset) == offset;
  }

  /**
   * The first that it contains at or after an offset, or the largest number. For rising offsets.
   */
  long nextFrom(long offset) {
    while (!tops.isEmpty() && tops.element().offset < offset) {
      offerTopOf(tops.remove().rest);
    }
    return tops.isEmpty() ? Long.MAX_VALUE : tops.element().offset;
  }

  private void offerTopOf(Pile pile) {
    if (pile.size() > 0) {
      tops.add(new Top(pile.pop(), pile));
    }
  }
}
