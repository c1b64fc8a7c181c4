package io.flotilla.log.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A file system. A new, moved or deleted name is durable only once its directory is synced. */
public interface Disk {
  /** The machine's own file system. */
  static Disk local() {
    return new LocalDisk();
  }

  /** Opens a file for reading and writing, and creates it if it is missing. */
  DiskFile open(Path file) throws IOException;

  boolean exists(Path path);

  /** The entries of a directory, in no order. */
  List<Path> list(Path directory) throws IOException;

  void createDirectories(Path directory) throws IOException;

  /** Renames a file atomically. */
  void move(Path from, Path to) throws IOException;

  /** Deletes a file or an empty directory, if it exists. */
  void delete(Path path) throws IOException;

  void syncDirectory(Path directory) throws IOException;

  /** How many more bytes the file system of this directory takes. */
  long usableBytes(Path directory) throws IOException;

  /** The size of the file system of this directory. */
  long totalBytes(Path directory) throws IOException;
}
