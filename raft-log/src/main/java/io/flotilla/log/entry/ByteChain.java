package io.flotilla.log.entry;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers headers and payloads for one write to a file or a socket. Small pieces are copied side by
 * side, and large ones are only referred to.
 */
public final class ByteChain {
  private static final int COPY_UP_TO_BYTES = 4 << 10;
  private static final int PART_BYTES = 64 << 10;

  private List<ByteBuf> parts = new ArrayList<>();
  private @Nullable ByteBuf tail;
  private long bytesBeforeTail;

  /** The buffer to write the next few bytes to. It stays valid until the chain is drained. */
  public ByteBuf tail() {
    if (tail == null || tail.readableBytes() > PART_BYTES) {
      bytesBeforeTail = size();
      tail = Bytes.allocate(COPY_UP_TO_BYTES);
      parts.add(tail);
    }
    return tail;
  }

  /** Adds the readable bytes, which must not change afterwards. The caller keeps its reference. */
  public void add(ByteBuf payload) {
    int length = payload.readableBytes();
    if (length <= COPY_UP_TO_BYTES) {
      tail().writeBytes(payload, payload.readerIndex(), length);
    } else {
      bytesBeforeTail = size() + length;
      tail = null;
      parts.add(payload.retainedSlice());
    }
  }

  public long size() {
    return bytesBeforeTail + (tail == null ? 0 : tail.readableBytes());
  }

  /** Empties the chain. The caller releases the parts. */
  public List<ByteBuf> drain() {
    List<ByteBuf> drained = parts;
    parts = new ArrayList<>();
    tail = null;
    bytesBeforeTail = 0;
    return drained;
  }
}
