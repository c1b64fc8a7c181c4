package io.flotilla.log.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Random;

/** What one file held before each write or truncation that has not been synced yet. */
final class UnsyncedWrites {
  private static final int SECTOR_BYTES = 512;

  private record Undo(long number, long position, int length, byte[] before, long sizeBefore) {}

  private final Deque<Undo> undos = new ArrayDeque<>();
  private long count;

  long count() {
    return count;
  }

  void before(DiskFile file, long position, int length) throws IOException {
    long size = file.size();
    byte[] before = new byte[(int) Math.max(0, Math.min(length, size - position))];
    file.read(position, ByteBuffer.wrap(before));
    undos.add(new Undo(count++, position, length, before, size));
  }

  /** A sync covers the writes that were made before it began. */
  void synced(long writes) {
    undos.removeIf(undo -> undo.number < writes);
  }

  /**
   * Loses or tears the writes, and returns how many there were. It works on a copy, since open
   * files and bytes under way by {@code sendfile} stand for memory, which a power cut cannot tear.
   */
  int lose(Path path, Random random) throws IOException {
    if (!undos.isEmpty() && Files.exists(path)) {
      Path copy = Files.copy(path, path.resolveSibling(path.getFileName() + ".torn"));
      tear(copy, random);
      Files.move(copy, path, StandardCopyOption.ATOMIC_MOVE);
    }
    return undos.size();
  }

  /** Half of the time all unsynced writes are lost; otherwise each sector has its own fate. */
  private void tear(Path path, Random random) throws IOException {
    boolean loseAll = random.nextBoolean();
    Map<Long, Boolean> sectorIsLost = new HashMap<>();
    try (DiskFile file = Disk.local().open(path)) {
      for (Iterator<Undo> newestFirst = undos.descendingIterator(); newestFirst.hasNext(); ) {
        Undo undo = newestFirst.next();
        byte[] old = Arrays.copyOf(undo.before, undo.length);
        for (int at = 0; at < undo.length; ) {
          long position = undo.position + at;
          int length = (int) Math.min(undo.length - at, SECTOR_BYTES - position % SECTOR_BYTES);
          if (loseAll
              || sectorIsLost.computeIfAbsent(
                  position / SECTOR_BYTES, sector -> random.nextInt(4) == 0)) {
            file.write(position, ByteBuffer.wrap(old, at, length));
          }
          at += length;
        }
      }
      if (loseAll) {
        file.truncate(undos.getFirst().sizeBefore);
      }
    }
  }
}
