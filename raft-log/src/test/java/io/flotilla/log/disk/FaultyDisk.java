package io.flotilla.log.disk;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/**
 * The real file system with faults on demand. It remembers what has not been synced, so that it can
 * lose it the way a power cut does, which killing a process cannot show.
 */
public final class FaultyDisk implements Disk {
  private final Disk real = Disk.local();
  private final Map<Path, UnsyncedWrites> unsyncedWrites = new HashMap<>();
  private final List<Rename> unsyncedNames = new ArrayList<>();
  private CountDownLatch syncGate = new CountDownLatch(0);
  private boolean full;
  private boolean syncsFail;
  private boolean powerOff;
  private int syncs;

  /** A file's new name; without an old one, a new file. */
  private record Rename(Path from, Path to) {}

  public synchronized void stallSyncs() {
    if (syncGate.getCount() == 0) {
      syncGate = new CountDownLatch(1);
    }
  }

  public synchronized void resumeSyncs() {
    syncGate.countDown();
  }

  public synchronized void failSyncs() {
    syncsFail = true;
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

  /** Loses or tears what was not synced. Every call then fails until the power is restored. */
  public synchronized void losePower(Random random) throws IOException {
    powerOff = true;
    syncGate.countDown();
    for (var file : new TreeMap<>(unsyncedWrites).entrySet()) {
      file.getValue().lose(file.getKey(), random);
    }
    for (int kept = random.nextInt(unsyncedNames.size() + 1); unsyncedNames.size() > kept; ) {
      Rename lost = unsyncedNames.remove(unsyncedNames.size() - 1);
      if (lost.from == null) {
        Files.deleteIfExists(lost.to);
      } else if (Files.exists(lost.to)) {
        Files.move(lost.to, lost.from);
      }
    }
    unsyncedWrites.clear();
    unsyncedNames.clear();
  }

  public synchronized void restorePower() {
    powerOff = false;
  }

  @Override
  public synchronized DiskFile open(Path file) throws IOException {
    checkPower();
    if (!Files.exists(file)) {
      unsyncedNames.add(new Rename(null, file));
    }
    return new FaultyFile(
        real.open(file), unsyncedWrites.computeIfAbsent(file, path -> new UnsyncedWrites()));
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
    real.createDirectories(directory);
  }

  @Override
  public synchronized void move(Path from, Path to) throws IOException {
    checkPower();
    real.move(from, to);
    unsyncedNames.add(new Rename(from, to));
    unsyncedWrites.put(
        to, Objects.requireNonNullElseGet(unsyncedWrites.remove(from), UnsyncedWrites::new));
  }

  @Override
  public synchronized void delete(Path path) throws IOException {
    checkPower();
    real.delete(path);
    unsyncedWrites.remove(path);
  }

  @Override
  public synchronized void syncDirectory(Path directory) throws IOException {
    checkPower();
    unsyncedNames.removeIf(name -> name.to.getParent().equals(directory));
  }

  @Override
  public synchronized long usableBytes(Path directory) throws IOException {
    return full ? 0 : real.usableBytes(directory);
  }

  private void checkPower() throws IOException {
    if (powerOff) {
      throw new IOException("the power is off");
    }
  }

  private final class FaultyFile implements DiskFile {
    private final DiskFile file;
    private final UnsyncedWrites unsynced;

    FaultyFile(DiskFile file, UnsyncedWrites unsynced) {
      this.file = file;
      this.unsynced = unsynced;
    }

    @Override
    public void write(long position, ByteBuffer... sources) throws IOException {
      int length = Stream.of(sources).mapToInt(ByteBuffer::remaining).sum();
      synchronized (FaultyDisk.this) {
        checkPower();
        if (full && position + length > file.size()) {
          throw new IOException("No space left on device");
        }
        unsynced.before(file, position, length);
        file.write(position, sources);
      }
    }

    @Override
    public void sync() throws IOException {
      CountDownLatch gate;
      long covered;
      synchronized (FaultyDisk.this) {
        gate = syncGate;
        covered = unsynced.count();
      }
      try {
        gate.await();
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
      synchronized (FaultyDisk.this) {
        checkPower();
        if (syncsFail) {
          throw new IOException("Input/output error");
        }
        unsynced.synced(covered);
        syncs++;
      }
    }

    @Override
    public void truncate(long size) throws IOException {
      synchronized (FaultyDisk.this) {
        checkPower();
        file.truncate(size);
      }
    }

    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public void read(long position, ByteBuffer target) throws IOException {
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
