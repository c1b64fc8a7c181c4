package io.flotilla.log.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import org.slf4j.LoggerFactory;

/** An open file. One thread at a time writes, while any number read and sync. */
public interface DiskFile extends Closeable {
  long size() throws IOException;

  /** Fills the target, or throws {@code EOFException}. */
  void read(long position, ByteBuffer target) throws IOException;

  /**
   * Like {@link #read}, for a caller that treats what cannot be read, such as a bad sector, as
   * damage.
   *
   * @return false if the read failed
   */
  default boolean tryRead(long position, ByteBuffer target) {
    try {
      read(position, target);
      return true;
    } catch (IOException e) {
      LoggerFactory.getLogger(DiskFile.class).warn("A read failed: {}", e.toString());
      return false;
    }
  }

  /** Writes all the sources, one after the other. */
  void write(long position, ByteBuffer... sources) throws IOException;

  /** Sends up to {@code count} bytes, and returns how many the target took. */
  long transferTo(long position, long count, WritableByteChannel target) throws IOException;

  void truncate(long size) throws IOException;

  /** Makes all earlier writes durable, with {@code fdatasync}. */
  void sync() throws IOException;

  /** Locks the file against all other users until it is closed; false if one of them has it. */
  boolean tryLock() throws IOException;
}
