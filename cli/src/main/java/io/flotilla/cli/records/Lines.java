package io.flotilla.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits a stream into lines of bytes, and hands each over as soon as it has come. */
final class Lines {
  /** Keeps a file without line ends from filling the memory. */
  static final int MAX_BYTES = 128 << 20;

  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private final InputStream in;
  private final boolean raw;
  private byte[] buffer = new byte[64 << 10];
  private int start;
  private int limit;
  private boolean afterReturn;
  private long number;

  /**
   * @param raw whether only LF ends a line. If not, CRLF and CR do too, and a byte order mark is
   *     dropped: from any line, since files are often joined.
   */
  Lines(InputStream in, boolean raw) {
    this.in = in;
    this.raw = raw;
  }

  /** Counted from 1: the line that was last returned, or that could not be. */
  long number() {
    return number;
  }

  /** The next line without its end, or null after the last. */
  byte @Nullable [] next() throws IOException {
    number++;
    if (afterReturn && (start < limit || fill()) && buffer[start] == '\n') {
      start++;
    }
    afterReturn = false;
    int length = 0;
    while (start + length < limit || fill()) {
      for (; start + length < limit; length++) {
        byte next = buffer[start + length];
        if (next == '\n' || (next == '\r' && !raw)) {
          afterReturn = next == '\r';
          return take(length, 1);
        }
      }
    }
    return length == 0 ? null : take(length, 0);
  }

  private byte[] take(int length, int endBytes) {
    int mark = BYTE_ORDER_MARK.length;
    boolean marked =
        !raw
            && length >= mark
            && Arrays.equals(buffer, start, start + mark, BYTE_ORDER_MARK, 0, mark);
    byte[] line = Arrays.copyOfRange(buffer, marked ? start + mark : start, start + length);
    start += length + endBytes;
    return line;
  }

  /** Reads more, after making room for it. Returns false at the end of the stream. */
  private boolean fill() throws IOException {
    if (limit == buffer.length) {
      int kept = limit - start;
      if (kept >= MAX_BYTES) {
        throw new BadLine("is longer than " + (MAX_BYTES >> 20) + " MiB");
      }
      byte[] room = start == 0 ? new byte[2 * buffer.length] : buffer;
      System.arraycopy(buffer, start, room, 0, kept);
      buffer = room;
      start = 0;
      limit = kept;
    }
    int count = in.read(buffer, limit, buffer.length - limit);
    limit += Math.max(count, 0);
    return count > 0;
  }
}
