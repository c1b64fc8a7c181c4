package io.flotilla.log.disk;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The real file system with faults on demand. It remembers what has not been synced, so that it can
 * lose it the way a power cut does, which killing a process cannot show.
 */
public final class FaultyDisk implements Disk {
  /** The message of a sync that was made to fail. */
  public static final String SYNC_ERROR = "Input/output error";

  private static final Duration FOREVER = Duration.ofDays(1);

  private final Disk real = Disk.local();
  private final Map<Path, UnsyncedWrites> unsyncedWrites = new HashMap<>();
  private final UnsyncedNames unsyncedNames = new UnsyncedNames();
  private final Set<Path> unreadable = ConcurrentHashMap.newKeySet();
  private CountDownLatch syncGate = new CountDownLatch(0);
  private Duration longestStall = FOREVER;
  private long syncsBeforeStall = -1;
  private Predicate<Path> syncsStall = file -> true;
  private long roomBytes = Long.MAX_VALUE;
  private boolean full;
  private Predicate<Path> syncsFail = file -> false;
  private boolean powerOff;
  private int syncs;
  private int hindrances;

  /** What a power cut found unsynced and so discarded or tore, and how many names it undid. */
  public record Loss(int writes, int names) {}

  public synchronized void stallSyncs() {
    slowSyncs(FOREVER);
  }

  /** Stalls the syncs of one directory's files, and from now on of no others. */
  public synchronized void stallSyncsIn(Path directory) {
    syncsStall = file -> file.startsWith(directory);
    stallSyncs();
  }

  /** Says that the disk has no more room than this, but refuses no write. */
  public synchronized void reportRoom(long bytes) {
    roomBytes = bytes;
  }

  /** Lets this many syncs of files through, and stalls the rest. */
  public synchronized void stallSyncsAfter(long count) {
    syncsBeforeStall = count;
  }

  /** Holds each sync of a file for this long, until syncs are resumed. */
  public synchronized void slowSyncs(Duration delay) {
    longestStall = delay;
    if (syncGate.getCount() == 0) {
      syncGate = new CountDownLatch(1);
    }
  }

  public synchronized void resumeSyncs() {
    syncsBeforeStall = -1;
    syncGate.countDown();
  }

  public synchronized void failSyncs() {
    syncsFail = file -> true;
  }

  /** Fails the syncs of one directory's files, and of no others. */
  public synchronized void failSyncsIn(Path directory) {
    syncsFail = file -> file.startsWith(directory);
  }

  public synchronized void stopFailingSyncs() {
    syncsFail = file -> false;
  }

  /** Every read of this file fails until it is next written, as with a bad sector. */
  public synchronized void failReadsOf(Path file) {
    unreadable.add(file);
  }

  /** From now on no file can grow. */
  public synchronized void fill() {
    full = true;
  }

  public synchronized void makeRoom() {
    full = false;
  }

  /** How many syncs of files have completed. */
  public synchronized int syncs() {
    return syncs;
  }

  /** How many calls have been held up, or told that the disk is full. */
  public synchronized int hindrances() {
    return hindrances;
  }

  /**
   * Loses or tears what was not synced. Every call then fails until the power is restored. No
   * thread learns of it while the caller holds this disk's monitor.
   */
  public synchronized Loss losePower(Random random) throws IOException {
    powerOff = true;
    syncGate.countDown();
    int writes = 0;
    for (var file : new TreeMap<>(unsyncedWrites).entrySet()) {
      writes += file.getValue().lose(file.getKey(), random);
    }
    unsyncedWrites.clear();
    return new Loss(writes, unsyncedNames.lose(random));
  }

  public synchronized void restorePower() {
    powerOff = false;
  }

  @Override
  public synchronized DiskFile open(Path file) throws IOException {
    checkPower();
    if (!Files.exists(file)) {
      unsyncedNames.created(file);
    }
    return new FaultyFile(
        file, real.open(file), unsyncedWrites.computeIfAbsent(file, path -> new UnsyncedWrites()));
  }

  @Override
  public boolean exists(Path path) {
    return real.exists(path);
  }

  @Override
  public List<Path> list(Path directory) throws IOException {
    return real.list(directory);
  }

  @Override
  public synchronized void createDirectories(Path directory) throws IOException {
    checkPower();
    if (!Files.exists(directory)) {
      createDirectories(directory.toAbsolutePath().getParent());
      unsyncedNames.created(directory);
    }
    real.createDirectories(directory);
  }

  @Override
  public synchronized void move(Path from, Path to) throws IOException {
    checkPower();
    unsyncedNames.beforeMove(from, to);
    real.move(from, to);
    unreadable.remove(to);
    unsyncedWrites.put(
        to, Objects.requireNonNullElseGet(unsyncedWrites.remove(from), UnsyncedWrites::new));
  }

  @Override
  public synchronized void delete(Path path) throws IOException {
    checkPower();
    unsyncedNames.beforeDelete(path);
    real.delete(path);
    unsyncedWrites.remove(path);
  }

  @Override
  public synchronized void syncDirectory(Path directory) throws IOException {
    checkPower();
    unsyncedNames.synced(directory);
  }

  @Override
  public long totalBytes(Path directory) throws IOException {
    return real.totalBytes(directory);
  }

  @Override
  public synchronized long usableBytes(Path directory) throws IOException {
    hindrances += full ? 1 : 0;
    return full ? 0 : Math.min(roomBytes, real.usableBytes(directory));
  }

  private void checkPower() throws IOException {
    if (powerOff) {
      throw new IOException("the power is off");
    }
  }

  private final class FaultyFile implements DiskFile {
    private final Path path;
    private final DiskFile file;
    private final UnsyncedWrites unsynced;

    FaultyFile(Path path, DiskFile file, UnsyncedWrites unsynced) {
      this.path = path;
      this.file = file;
      this.unsynced = unsynced;
    }

    @Override
    public void write(long position, ByteBuffer... sources) throws IOException {
      int length = Stream.of(sources).mapToInt(ByteBuffer::remaining).sum();
      synchronized (FaultyDisk.this) {
        checkPower();
        if (full && position + length > file.size()) {
          hindrances++;
          throw new IOException("No space left on device");
        }
        unreadable.remove(path);
        unsynced.before(file, position, length);
        file.write(position, sources);
      }
    }

    @Override
    public void sync() throws IOException {
      CountDownLatch gate;
      Duration limit;
      long covered;
      synchronized (FaultyDisk.this) {
        if (syncsBeforeStall-- == 0) {
          stallSyncs();
        }
        gate = syncsStall.test(path) ? syncGate : new CountDownLatch(0);
        limit = longestStall;
        hindrances += gate.getCount() > 0 ? 1 : 0;
        covered = unsynced.count();
      }
      try {
        gate.await(limit.toNanos(), TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
      synchronized (FaultyDisk.this) {
        checkPower();
        if (syncsFail.test(path)) {
          throw new IOException(SYNC_ERROR);
        }
        unsynced.synced(covered);
        syncs++;
      }
    }

    @Override
    public void truncate(long size) throws IOException {
      synchronized (FaultyDisk.this) {
        checkPower();
        if (size < file.size()) {
          unsynced.before(file, size, Math.toIntExact(file.size() - size));
        }
        file.truncate(size);
      }
    }

    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public void read(long position, ByteBuffer target) throws IOException {
      if (unreadable.contains(path)) {
        throw new IOException("Input/output error");
      }
      file.read(position, target);
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target)
        throws IOException {
      return file.transferTo(position, count, target);
    }

    @Override
    public boolean tryLock() throws IOException {
      return file.tryLock();
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
