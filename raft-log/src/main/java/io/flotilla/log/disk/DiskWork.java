package io.flotilla.log.disk;

import java.io.IOException;

/** Something to do with a disk. */
@FunctionalInterface
public interface DiskWork {
  void run() throws IOException;
}
