package io.flotilla.log.journal;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.disk.DiskFile;
import io.flotilla.log.disk.Sync;
import io.flotilla.log.entry.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A small file that says how far the journal is synced. It is written after every sync, and before
 * anything is acknowledged, but is not synced itself: so it may say too little, and never too much.
 * Without it, a journal whose end is damaged would look like one that ends there.
 */
final class Witness implements Closeable {
  private static final int VERSION = 1;
  private static final int BYTES = 20;

  /** What the file said at the start. No file of that run was smaller than {@code fileBytes}. */
  record Testimony(long syncedMark, int fileBytes) {}

  private final DiskFile file;
  private final int fileBytes;
  private final ByteBuf bytes = Unpooled.buffer(BYTES);

  private Witness(DiskFile file, int fileBytes) {
    this.file = file;
    this.fileBytes = fileBytes;
  }

  /** A file that is missing or damaged vouches for no size, so any cut in the journal counts. */
  static Testimony read(Disk disk, Path directory) throws IOException {
    try (DiskFile file = disk.open(path(directory))) {
      ByteBuf in = Unpooled.buffer(BYTES).writerIndex(BYTES);
      boolean readable = file.size() == BYTES && file.tryRead(0, in.nioBuffer());
      return readable && in.readInt() == Bytes.crc(in) && in.readInt() == VERSION
          ? new Testimony(in.readLong(), in.readInt())
          : new Testimony(0, Integer.MAX_VALUE);
    }
  }

  static Witness open(Disk disk, Path directory, int fileBytes) throws IOException {
    return new Witness(disk.open(path(directory)), fileBytes);
  }

  /** Forgets the last run, once a checkpoint has taken its place. */
  void startRun() throws IOException {
    synced(0);
    file.truncate(BYTES);
    Sync.of(file::sync);
  }

  void synced(long mark) throws IOException {
    bytes.clear().writeInt(0).writeInt(VERSION).writeLong(mark).writeInt(fileBytes);
    file.write(
        0, bytes.setInt(0, Bytes.crc(bytes, Integer.BYTES, BYTES - Integer.BYTES)).nioBuffer());
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static Path path(Path directory) {
    return directory.resolve("synced");
  }
}
