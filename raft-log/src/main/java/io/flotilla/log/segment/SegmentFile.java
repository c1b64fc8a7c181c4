package io.flotilla.log.segment;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.disk.Sync;
import io.flotilla.log.entry.Bytes;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A segment's data or index file. It is opened when it is used, and its segment closes it.
 * Positions count from the end of the header, which names the format.
 */
final class SegmentFile {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentFile.class);
  private static final long HEADER = 0x464c_5347_0000_0001L; // "FLSG", then version 1
  private static final int HEADER_BYTES = Long.BYTES;

  private final Disk disk;
  private final Path path;
  private final long segment;
  private @Nullable DiskFile file;
  private boolean retired;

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
      DiskFile opened = openToRead();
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
    return openToRead().transferTo(HEADER_BYTES + position, count, target);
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

  /** What is there after the header, whatever it holds. */
  long length() throws IOException {
    if (!disk.exists(path)) {
      return 0;
    }
    try (DiskFile found = disk.open(path)) {
      return Math.max(0, found.size() - HEADER_BYTES);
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

  /** On Linux a sync covers what was written through any handle, even one that is closed. */
  void sync() throws IOException {
    if (disk.exists(path)) {
      Sync.of(openToRead()::sync);
    }
  }

  synchronized DiskFile openToRead() throws IOException {
    if (file == null && !retired && !disk.exists(path)) {
      throw damage("is missing");
    }
    return openFile();
  }

  private synchronized DiskFile open() throws IOException {
    if (file == null && !retired) {
      disk.createDirectories(requireNonNull(path.getParent()));
    }
    return openFile();
  }

  private DiskFile openFile() throws IOException {
    if (file == null) {
      if (retired) {
        throw new ClosedChannelException();
      }
      file = disk.open(path);
    }
    return file;
  }

  synchronized void retire() {
    retired = true;
  }

  void delete() throws IOException {
    disk.delete(path);
  }

  /** Nothing counts on a write until it is synced, so a failure to close loses nothing. */
  synchronized void close() {
    DiskFile open = file;
    file = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      LOG.warn("{} could not be closed: {}", path, e.toString());
    }
  }
}
