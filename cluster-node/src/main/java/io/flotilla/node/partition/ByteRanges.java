package io.flotilla.node.partition;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.Consumer;

/** Some parts of a buffer. Those that touch count as one. */
final class ByteRanges {
  private final BitSet positions = new BitSet();

  void add(int start, int end) {
    positions.set(start, end);
  }

  void forEachIn(ByteBuffer bytes, Consumer<ByteBuffer> action) {
    int start = positions.nextSetBit(0);
    while (start >= 0) {
      int end = positions.nextClearBit(start);
      action.accept(bytes.slice(start, end - start));
      start = positions.nextSetBit(end);
    }
  }
}
