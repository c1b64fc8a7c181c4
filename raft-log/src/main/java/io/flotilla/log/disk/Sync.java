package io.flotilla.log.disk;

import java.io.IOException;
import java.io.SyncFailedException;

/**
 * Sets a failed sync apart from other I/O errors. After one, the kernel may have dropped the data
 * and would report success next time, so it is never retried, even when the cause was a full disk.
 */
public final class Sync {
  private Sync() {}

  /** Runs a sync, and turns any failure into a {@link SyncFailedException}. */
  public static void of(DiskWork sync) throws SyncFailedException {
    try {
      sync.run();
    } catch (IOException e) {
      SyncFailedException failure = new SyncFailedException("a sync failed: " + e.getMessage());
      failure.initCause(e);
      throw failure;
    }
  }
}
