package io.flotilla.log.segment;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.entry.Bytes;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A segment's data or index file. It is opened at its first use, and then stays open. Positions
 * count from the end of the header, which names the format.
 */
final class SegmentFile {
  private static final long HEADER = 0x464c_5347_0000_0001L; // "FLSG", then version 1
  private static final int HEADER_BYTES = Long.BYTES;

  private final Disk disk;
  private final Path path;
  private final long segment;
  private @Nullable DiskFile file;
  private boolean closed;

  SegmentFile(Disk disk, Path path, long segment) {
    this.segment = segment;
    this.disk = disk;
    this.path = path;
  }

  Path path() {
    return path;
  }

  /** The caller releases the bytes. */
  ByteBuf read(long position, int length) throws IOException {
    ByteBuf bytes = Bytes.allocate(length);
    try {
      read(position, bytes.nioBuffer(0, length));
      return bytes.writerIndex(length);
    } catch (IOException e) {
      bytes.release();
      throw e;
    }
  }

  void read(long position, ByteBuffer target) throws IOException {
    if (target.hasRemaining()) {
      DiskFile opened = open();
      try {
        opened.read(HEADER_BYTES + position, target);
      } catch (ClosedChannelException deleted) {
        throw deleted;
      } catch (IOException e) {
        throw damage("cannot be read (" + e.getMessage() + ")");
      }
    }
  }

  DamageException damage(String what) {
    return new DamageException(segment, path + " " + what);
  }

  long transferTo(long position, long count, WritableByteChannel target) throws IOException {
    return open().transferTo(HEADER_BYTES + position, count, target);
  }

  /** A repair may write while the log appends, so each write names its own position. */
  void write(long position, ByteBuf bytes) throws IOException {
    if (position == 0) {
      writeHeader();
    }
    open().write(HEADER_BYTES + position, bytes.nioBuffer());
  }

  void mendHeader() throws IOException {
    if (!hasHeader(open())) {
      writeHeader();
    }
  }

  private void writeHeader() throws IOException {
    open().write(0, ByteBuffer.allocate(HEADER_BYTES).putLong(0, HEADER));
  }

  private static boolean hasHeader(DiskFile found) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    return found.size() >= HEADER_BYTES && found.tryRead(0, header) && header.getLong(0) == HEADER;
  }

  /** The damage, if the file lacks anything of what a checkpoint counted on. */
  Optional<DamageException> check(long length) throws IOException {
    if (length == 0) {
      return Optional.empty();
    }
    if (!disk.exists(path)) {
      return Optional.of(damage("is missing"));
    }
    try (DiskFile found = disk.open(path)) {
      return hasHeader(found) && found.size() >= HEADER_BYTES + length
          ? Optional.empty()
          : Optional.of(damage("is cut short or has a damaged header"));
    }
  }

  /** Cuts off whatever an earlier run wrote beyond a length. */
  void trim(long length) throws IOException {
    if (length == 0) {
      disk.delete(path);
    } else if (disk.exists(path)) {
      try (DiskFile found = disk.open(path)) {
        found.truncate(HEADER_BYTES + length);
      }
    }
  }

  /** Does nothing for a file that has not been used since the start. */
  void sync() throws IOException {
    DiskFile used;
    synchronized (this) {
      used = file;
    }
    if (used != null) {
      used.sync();
    }
  }

  synchronized DiskFile open() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (file == null) {
      disk.createDirectories(requireNonNull(path.getParent()));
      file = disk.open(path);
    }
    return file;
  }

  synchronized void close() throws IOException {
    closed = true;
    if (file != null) {
      file.close();
    }
  }
}
