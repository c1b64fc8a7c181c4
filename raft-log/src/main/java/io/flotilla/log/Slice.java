package io.flotilla.log;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/**
 * Whole committed batches in Kafka's wire format, still in their file. The file stays open, even if
 * its log is deleted, until the slice is closed.
 */
public interface Slice extends AutoCloseable {
  /** The size in bytes; 0 when there was nothing to read, or nothing that fit. */
  int size();

  /** The offset to read from next. */
  long nextOffset();

  /**
   * Sends bytes from a position within the slice, by {@code sendfile} when the target is a socket.
   *
   * @return how many bytes the target took
   */
  long transferTo(long position, WritableByteChannel target) throws IOException;

  /** Copies the whole slice to the target's position, and advances it. */
  void copyTo(ByteBuffer target) throws IOException;

  @Override
  void close();
}
