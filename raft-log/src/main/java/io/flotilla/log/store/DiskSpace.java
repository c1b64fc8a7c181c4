package io.flotilla.log.store;

import io.flotilla.log.LogId;
import io.flotilla.log.disk.Disk;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether the disk is full. It counts as full while a reserve is still free, so that what is under
 * way, checkpoints and the cluster's own logs have room. It belongs to the host's event loop.
 */
final class DiskSpace {
  private static final Logger LOG = LoggerFactory.getLogger(DiskSpace.class);
  private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** A write that fails with more room than any one write takes did not fail for lack of it. */
  private static final long LARGEST_WRITE_BYTES = 256 << 20;

  private final Disk disk;
  private final Path directory;
  private final long reservedBytes;
  private final Consumer<Throwable> onFailure;
  private long usableBytes = Long.MAX_VALUE;
  private long checkedNanos = System.nanoTime() - RECHECK_NANOS;

  DiskSpace(Disk disk, Path directory, long reservedBytes, Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
    this.disk = disk;
    this.directory = directory;
    this.reservedBytes = reservedBytes;
  }

  boolean isFullFor(LogId log) {
    if (System.nanoTime() - checkedNanos >= RECHECK_NANOS) {
      check();
    }
    return usableBytes <= (log.isVital() ? reservedBytes / 4 : reservedBytes);
  }

  /** The room beyond a share of the reserve, which may be negative. For any thread. */
  long roomBeyond(double shareOfReserve) {
    try {
      return disk.usableBytes(directory) - (long) ((double) reservedBytes * shareOfReserve);
    } catch (IOException e) {
      onFailure.accept(e);
      return 0;
    }
  }

  /** Fails the directory, unless a full disk explains the failure and the work can be retried. */
  void excuse(IOException failure) {
    check();
    if (failure instanceof SyncFailedException || usableBytes > LARGEST_WRITE_BYTES) {
      onFailure.accept(failure);
    }
  }

  void check() {
    boolean wasFull = usableBytes <= reservedBytes;
    try {
      usableBytes = disk.usableBytes(directory);
      if (usableBytes == 0 && !disk.exists(directory)) {
        throw new IOException("the directory has disappeared");
      }
    } catch (IOException e) {
      onFailure.accept(e);
      return;
    }
    checkedNanos = System.nanoTime();
    if (usableBytes <= reservedBytes && !wasFull) {
      LOG.warn(
          "The disk of {} is full, with {} bytes left; writes are refused until it has room",
          directory,
          usableBytes);
    } else if (usableBytes > reservedBytes && wasFull) {
      LOG.info("The disk of {} has room again", directory);
    }
  }
}
